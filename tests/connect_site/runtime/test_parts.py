import shutil
from contextlib import ExitStack

from connect_site.home import home_dir
from tests.support.desk import ANSWER, QUESTION
from tests.support.mailroom import eml, text_of
from tests.support.running import child, database_url, eventually, run, started


def test_each_part_runs_alone_with_only_the_database_and_the_secret(transactional_db, desk, tmp_path):
    with ExitStack() as machines:

        def start(part):
            shutil.copytree(home_dir() / "secrets", tmp_path / part / "secrets")
            options = {"DATABASE_URL": database_url(), "CONNECT_HOME": str(tmp_path / part)}
            return machines.enter_context(started(f"serve {part}", tmp_path / f"{part}.log", **options))

        web, fetcher = start("web"), start("fetcher")
        assert web.health() == (503, "No workers are running.")
        assert "Running here: web. Run elsewhere: workers, fetcher." in web.output
        assert (fetcher.health(), child(fetcher, "workers")) == ((None, ""), None)

        start("workers")
        assert web.health() == (200, "ok")
        desk.mailroom.deliver(eml(QUESTION))
        assert ANSWER in text_of(eventually(lambda: desk.sent)[0])


def test_an_unknown_part_is_named(transactional_db):
    done = run("serve", "worker", DATABASE_URL=database_url())
    assert "There is no part called 'worker'. The parts are web, workers, fetcher." in done.stderr
