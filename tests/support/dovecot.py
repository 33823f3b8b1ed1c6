"""The mailroom with Dovecot, the server behind most mailboxes, in place of its own IMAP server."""

import grp
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from mail.loopback import HOST
from tests.support.mailroom import Mailroom
from tests.support.running import eventually, free_port

CONFIG = """
base_dir = {home}/run
state_dir = {home}/state
log_path = {home}/log
listen = {host}
protocols = imap
ssl = no
disable_plaintext_auth = no
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:{home}/mail
mail_fsync = never
default_login_user = {account}
default_internal_user = {account}
default_internal_group = {group}
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={home}/mail
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
"""


class Dovecot(Mailroom):
    def __enter__(self):
        program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
        version = program and subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        if not (version or "").startswith("2.3"):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                "Install dovecot-imapd 2.3 for these tests."
            )
        super().__enter__()
        account = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        self.home, self.port = Path(tempfile.mkdtemp(prefix="dovecot")), free_port()
        shutil.chown(self.home, account.pw_uid)
        self.home.chmod(0o755)
        who = {
            "account": account.pw_name,
            "uid": account.pw_uid,
            "gid": account.pw_gid,
            "group": grp.getgrgid(account.pw_gid).gr_name,
        }
        config = self.home / "dovecot.conf"
        config.write_text(
            CONFIG.format(home=self.home, host=HOST, port=self.port, password=self.password, **who)
            + self.more_config()
        )
        self.process = subprocess.Popen([program, "-F", "-c", config], start_new_session=True)
        eventually(self._listens)
        return self

    def __exit__(self, *error):
        os.killpg(self.process.pid, signal.SIGKILL)  # Asked nicely, it takes a second.
        self.process.wait()
        shutil.rmtree(self.home, ignore_errors=True)
        super().__exit__(*error)

    @property
    def settings(self):
        return super().settings | {"imap_port": self.port}

    def more_config(self):
        return ""

    def _listens(self):
        assert self.process.poll() is None, "Dovecot did not start"
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0
