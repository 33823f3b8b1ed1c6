"""Downloads the Postgres programs, with pgvector, from conda-forge."""

import asyncio
import os
import shutil
import stat
import sys
from pathlib import Path

from connect_site import home
from connect_site.errors import SetupError
from connect_site.locks import file_lock

MAJOR_VERSION = 18  # For a new home.
ROOTS_CACHE = Path("/var/cache") / home.APP_NAME


def postgres_programs(major: int = MAJOR_VERSION) -> Path:
    """The folder that holds `postgres` and `initdb`, downloaded on first use."""
    prefix = _cache() / f"postgres-{major}"
    complete = prefix / ".complete"
    if not complete.exists():
        with file_lock(prefix.with_suffix(".lock")):
            if not complete.exists():
                _download(prefix, major)
                complete.touch()
    return prefix / "bin"


def _cache() -> Path:
    cache = home.cache_dir()
    if os.geteuid() == 0 and not all(p.stat().st_mode & stat.S_IXOTH for p in (cache, *cache.parents)):
        # Postgres refuses root, and the user that runs it instead cannot read programs under root's home.
        ROOTS_CACHE.mkdir(exist_ok=True)
        ROOTS_CACHE.chmod(0o755)
        return ROOTS_CACHE
    return cache


def _download(prefix: Path, major: int) -> None:
    import rattler  # Slow to import, and needed once.

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {major}.*", "pgvector"],
            gateway=rattler.Gateway(cache_dir=packages / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(record.size or 0 for record in records) // 1_000_000
        print(f"  {len(records)} packages, {megabytes} MB", file=sys.stderr, flush=True)
        await rattler.install(records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty())

    print(f"Downloading Postgres {major} with pgvector (first run only)", file=sys.stderr, flush=True)
    packages = prefix.with_suffix(".packages")
    shutil.rmtree(prefix, ignore_errors=True)
    umask = os.umask(0o022)
    try:
        asyncio.run(install())
    except Exception as error:
        raise SetupError(
            f"Could not download Postgres from conda-forge: {error}\n"
            "To go on offline, set DATABASE_URL to a Postgres that has pgvector, "
            f"or copy {prefix} to the same place from a machine where Connect has run."
        ) from error
    finally:
        os.umask(umask)
        shutil.rmtree(packages, ignore_errors=True)
