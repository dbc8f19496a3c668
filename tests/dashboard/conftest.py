import pytest
from django.db import connections
from django.test import Client

from audit.accounts.callers import Caller
from audit.accounts.members import set_role
from audit.accounts.models import Project, Role
from audit.runs.asking import Terms, ask
from audit.runs.execution import execute
from audit.runs.videos import add_video_file
from tests.dashboard.browsing import Visitor, chromium
from tests.dashboard.scene import set_scene
from tests.deployment import Deployment
from videoseek.models.casting import ModelChoice


@pytest.fixture
def member(caller):
    """A signed-in client with that role, which is also its user's name unless one is given."""

    def sign_in(role, name=None, project="default"):
        admin = Caller(Project.objects.get_or_create(name=project)[0], "test")
        client = Client()
        client.force_login(set_role(admin, name or role, Role(role)))
        return client

    return sign_in


@pytest.fixture
def video(caller, story):
    return add_video_file(caller, story)


@pytest.fixture
def make_run(caller, video, server, profiles):
    """Runs a question to its end with the scripted model."""
    profiles(scripted=(server, {"prices": {"input": 1, "output": 1}, "max_attempts": 1}))

    def make(question="What does the sign look like?", *, on=video, mode="standard", **options):
        terms = Terms.of(mode, ModelChoice(model="scripted"))
        run = ask(caller, on, question, terms=terms, **options)
        execute(run)
        run.refresh_from_db()
        return run

    return make


@pytest.fixture
def scene(caller, make_run, server):
    return set_scene(caller, make_run, server)


@pytest.fixture
def site(home, server):
    """The real server and its worker, on the test's own data folder."""
    with Deployment(home, server.url) as deployment:
        deployment.serve()
        yield deployment


@pytest.fixture
def visitor(site, monkeypatch):
    """A person at a browser. Any error in its console fails the test."""
    # Playwright runs an event loop in this thread, which Django takes for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with chromium() as browser:
        # Under that loop Django keeps connections apart, and would reuse an earlier test's.
        connections["default"] = connections.create_connection("default")
        person = Visitor(browser, site.url)
        yield person
        connections["default"].close()
        assert person.errors == []
