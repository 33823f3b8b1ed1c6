"""The web server behind a TLS proxy. Each address in 127.0.0.0/8 stands for another machine."""

import http.client
from contextlib import closing
from urllib.parse import urlencode

from connect_site.workspaces.limits import RESET
from tests.support.running import Running, database_url, eventually

HOST = "connect.tern.example"
PROXY, STRANGER = "127.0.0.1", "127.0.0.9"
TOKEN = "a-token-for-the-monitor"
CSRF = "a" * 32


def ask(web, path, headers, source=PROXY, form=None):
    with closing(http.client.HTTPConnection("127.0.0.1", web.port, source_address=(source, 0))) as line:
        line.request("POST" if form else "GET", path, form and urlencode(form), {"Host": HOST} | headers)
        response = line.getresponse()
        response.text = response.read().decode()
        return response


def passed_on(client):
    return {"X-Forwarded-Proto": "https", "X-Forwarded-For": client}


def is_limited(web, client):
    headers = passed_on(client) | {
        "Content-Type": "application/x-www-form-urlencoded",
        "Cookie": f"csrftoken={CSRF}",
        "Origin": f"https://{HOST}",
    }
    form = {"email": "nobody@tern.example", "csrfmiddlewaretoken": CSRF}
    return "Too many" in ask(web, "/password/forgot/", headers, form=form).text


def test_only_the_proxy_is_believed_and_monitors_need_no_tls(transactional_db, tmp_path):
    environment = {"CONNECT_URL": f"https://{HOST}", "CONNECT_METRICS_TOKEN": TOKEN}
    web = Running("web", tmp_path / "web.log", environment | {"DATABASE_URL": database_url()})
    try:
        eventually(lambda: web.health()[0])

        page = ask(web, "/admin/login/", passed_on("203.0.113.1"))
        assert (page.status, page.headers["Strict-Transport-Security"]) == (200, "max-age=31536000")
        assert "; Secure" in page.headers["Set-Cookie"]

        plain = ask(web, "/inbox/?view=held", {"Host": "localhost"})
        assert (plain.status, plain.headers["Location"]) == (301, f"https://{HOST}/inbox/?view=held")

        for _ in range(RESET.on_an_account_from_a_client):
            assert not is_limited(web, "203.0.113.1")
        assert is_limited(web, "203.0.113.1")
        assert is_limited(web, "203.0.113.2, 203.0.113.1")  # The first is the client's own claim.
        assert not is_limited(web, "203.0.113.2")

        forged = ask(web, "/admin/login/", passed_on("203.0.113.3"), source=STRANGER)
        assert forged.status == 400
        assert f"add the proxy's address, {STRANGER}, to CONNECT_TRUSTED_PROXIES" in forged.text
        assert "X-Forwarded-Proto" in ask(web, "/inbox/", {"X-Forwarded-For": "203.0.113.3"}).text

        monitor = {"Host": "10.0.0.5:8000", "Authorization": f"Bearer {TOKEN}"}
        assert ask(web, "/healthz", monitor, source=STRANGER).text == "No workers are running.\n"
        assert "connect_worker_groups 0.0" in ask(web, "/metrics", monitor, source=STRANGER).text
    finally:
        web.stop()
    assert "Traceback" not in web.output
