"""The data folder and the database, set up on first use."""

from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from videoseek.errors import BadInputError


def set_up() -> None:
    try:
        # It holds footage and keys, so only its owner may enter.
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        if _is_current():
            return
        from filelock import FileLock

        with FileLock(home() / "set-up.lock"):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            Path(settings.FILE_UPLOAD_TEMP_DIR).mkdir(exist_ok=True)
            (home() / "ready").touch()
    except OSError as error:
        raise BadInputError(
            f"The data folder {home()} cannot be used ({error.strerror}); "
            "set VIDEOSEEK_HOME to a folder that you can write to."
        ) from None


def home() -> Path:
    return Path(settings.HOME)


def release_connection() -> None:
    """Before a long wait, so that a hundred waiting threads need only a few connections."""
    if connection.vendor != "sqlite":
        connection.close()


def _is_current() -> bool:
    # Two processes that both switch a new SQLite file to WAL do not wait for each other.
    if not (home() / "ready").exists():
        return False
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
