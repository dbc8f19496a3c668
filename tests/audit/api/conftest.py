import pytest
from django.test import Client

from audit.accounts.api_keys import KeyTerms, create_key
from audit.accounts.callers import Caller
from audit.accounts.models import Project
from audit.work.draining import drain, waiting


class Api:
    def __init__(self, key):
        self.key = key
        self.http = Client(headers={"Authorization": f"Bearer {key.secret}"})

    def get(self, path, **options):
        return self.http.get(f"/api/v1{path}", **options)

    def post(self, path, headers=None, **body):
        return self.http.post(f"/api/v1{path}", body, "application/json", headers=headers)

    def upload(self, path, file):
        with file.open("rb") as opened:
            return self.http.post(f"/api/v1{path}", {"file": opened})

    def ask(self, video, **fields):
        return self.post(
            "/runs", **{"video": video, "question": "What?", "model": "priced"} | fields
        )


@pytest.fixture
def api_for(caller, server, profiles):
    profiles(
        priced=(server, {"prices": {"input": 1, "output": 1}}),
        unpriced=(server, {}),
        backed=(server, {"fallbacks": ["unpriced"]}),
    )

    def make(project="default", **terms):
        admin = Caller(Project.objects.get_or_create(name=project)[0], "test")
        return Api(create_key(admin, KeyTerms(name="test", **terms)))

    return make


@pytest.fixture
def api(api_for):
    return api_for(role="admin")


@pytest.fixture
def video(api, story):
    return api.upload("/videos", story).json()["id"]


@pytest.fixture
def work(home):
    """Does what a worker does, until no run waits."""

    def run():
        while lanes := waiting():
            for lane in lanes:
                drain(lane)

    return run


@pytest.fixture
def finished(api, video, work):
    run = api.ask(video).json()
    work()
    return api.get(f"/runs/{run['id']}").json()
