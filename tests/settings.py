"""The real settings, in a home of the test run's own."""

import atexit
import os
import shutil
import tempfile

for variable in ("DATABASE_URL", "CONNECT_LLM_URL", "CONNECT_LLM_MODEL", "CONNECT_LLM_KEY"):
    os.environ.pop(variable, None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each process that a test starts compiles it all again.
os.environ["CONNECT_ALLOWED_PRIVATE_HOSTS"] = "127.0.0.1,localhost"  # Servers that tests start inherit it.
os.environ["CONNECT_HOME"] = tempfile.mkdtemp(prefix="connect-tests-")
atexit.register(shutil.rmtree, os.environ["CONNECT_HOME"], ignore_errors=True)

from connect_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["tests.support.hashers.Quick"]
# It would list every static file for each test client. Real servers keep it.
MIDDLEWARE.remove("servestatic.middleware.ServeStaticMiddleware")  # noqa: F405
