import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import environ
import pytest
from django.core.cache import cache
from django.core.management import execute_from_command_line
from django.db import connections

from audit.accounts.callers import terminal_caller
from audit.home import set_up
from tests.scripted.footage import SUBTITLES, write_story
from tests.scripted.server import ScriptedServer
from tests.servers import MissingProgramError, Postgres


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="in place of SQLite")


def pytest_configure():
    # A shell starts background jobs deaf to Ctrl-C, and commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    if config.option.postgres:
        items[:] = [item for item in items if not item.get_closest_marker("sqlite_only")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A missing program skips a test. In CI only absent sample files may skip one."""
    report = yield
    if not os.environ.get("CI"):
        if call.excinfo and call.excinfo.errisinstance(MissingProgramError):
            report.outcome = "skipped"
            report.longrepr = (str(item.path), 0, str(call.excinfo.value))
    elif report.skipped and Path("../shared/samples").exists():
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def story(tmp_path_factory):
    return write_story(tmp_path_factory.mktemp("footage") / "story.mp4")


@pytest.fixture(scope="session")
def subtitles(story):
    path = story.with_suffix(".srt")
    path.write_text(SUBTITLES)
    return path


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory, request):
    """Set up as a first command does it; with --postgres, that server's first database too."""
    folder = tmp_path_factory.mktemp("empty") / "home"
    url = (
        request.getfixturevalue("postgres").url("template1")
        if request.config.option.postgres
        else ""
    )
    environment = os.environ | {"VIDEOSEEK_HOME": str(folder), "DATABASE_URL": url}
    subprocess.run([sys.executable, "manage.py", "runs"], env=environment, check=True)
    return folder


@pytest.fixture
def home(empty_home, tmp_path, settings, monkeypatch, django_db_blocker, request):
    """A data folder with a database of its own, since a ledger cannot be emptied."""
    folder = shutil.copytree(empty_home, tmp_path / "home")
    settings.HOME, settings.MEDIA_ROOT = folder, folder / "files"
    settings.FILE_UPLOAD_TEMP_DIR = folder / "incoming"
    url, database = "", connections.settings["default"] | {"NAME": folder / "videoseek.sqlite3"}
    if request.config.option.postgres:
        url = request.getfixturevalue("postgres").new_database()
        database |= environ.Env.db_url_config(url) | {"OPTIONS": {}}
    monkeypatch.setenv("VIDEOSEEK_HOME", str(folder))
    monkeypatch.setenv("DATABASE_URL", url)
    monkeypatch.setitem(connections.settings, "default", database)
    connections["default"] = connections.create_connection("default")
    cache.clear()
    with django_db_blocker.unblock():
        set_up()
        yield folder
        connections["default"].close()


@pytest.fixture
def caller(home):
    return terminal_caller()


@pytest.fixture
def new_server():
    servers = []

    def start():
        servers.append(ScriptedServer())
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def server(new_server, monkeypatch):
    server = new_server()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789abcdef")
    return server


@pytest.fixture
def profiles(home):
    """Writes profiles.toml. Each keyword is a profile, as (server, settings)."""

    def write(**tables):
        lines = []
        for name, (server, settings) in tables.items():
            table = {"api": "chat", "model": name, "base_url": server.url, "vision": True}
            lines.append(f"[{name}]")
            for key, value in (table | settings).items():
                lines.append(f"{key} = " + json.dumps(value).replace('": ', '" = '))
        (home / "profiles.toml").write_text("\n".join(lines))

    return write


@pytest.fixture
def cli(home, capsys):
    def run(*arguments):
        capsys.readouterr()
        try:
            execute_from_command_line(["videoseek", *map(str, arguments)])
        except SystemExit as stop:
            return Outcome(stop.code, *capsys.readouterr())
        return Outcome(0, *capsys.readouterr())

    return run


@pytest.fixture
def ask(cli, server, story):
    """Asks through the command line with the scripted model, and gives the run."""

    def run(*options, script=None, question="What does the sign look like?", video=story):
        server.script = script or server.script
        model = () if "--model" in options else ("--model", "openai:scripted")
        outcome = cli("ask", video, question, *model, *options, "--json")
        assert outcome.code == (outcome.json.get("state") != "finished"), outcome.err
        return outcome.json

    return run


@pytest.fixture
def events(cli):
    def of(run, kind=None):
        rows = cli("show", run["id"], "--events", "--json").json["events"]
        return [row["body"] for row in rows if kind in (None, row["type"])]

    return of
