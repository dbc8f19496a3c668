import pytest
from django.test import Client

from audit.accounts.models import ApiKey
from audit.api.v1 import api as ninja_api
from audit.checklists.importing import EXAMPLES

pytestmark = pytest.mark.slow

ROLES = ["reviewer", "operator", "admin"]
LEAST_ROLE = {
    "fork_run": "operator",
    "rerun_run": "operator",
    "cancel_run": "operator",
    "continue_failed_runs": "operator",
    "resume": "operator",
    "confirm_diagnosis": "operator",
    "overrule_cause": "operator",
    "erase_run": "admin",
    "erase_video": "admin",
    "retain_run": "admin",
    "retain_video": "admin",
    "get_keys": "admin",
    "add_key": "admin",
    "revoke": "admin",
}


@pytest.fixture
def walk(api, api_for, finished, video, story, subtitles, work):
    """Calls every route with a sound request about the default project's things."""
    policy = {"name": "policy", "items": [{"question": "Which colour?", "expected": "red"}]}
    checklist = api.post("/checklists", **policy).json()["id"]
    batch = {"videos": [video], "model": "priced"}
    api.post(f"/checklists/{checklist}/run", **batch)
    work()
    ids = {
        "checklist_id": checklist,
        "run_id": finished["id"],
        "other_id": finished["id"],
        "video_id": video,
        "sha256": finished["answer"]["citations"][0]["frames"][0],
        "key_id": api_for().key.id,
        "name": "priced",
    }
    scope = {"video": video, "model": "priced"}
    bodies = {
        "create_run": scope | {"question": "What?"},
        "create_runs": scope | {"questions": ["What?"]},
        "get_quote": scope,
        "continue_failed_runs": {"error_code": "timeout"},
        "add_key": {"name": "new"},
        "add_checklist": policy,
        "quote_checklist": batch,
        "run_checklist": batch,
        "overrule": {"item": 1, "outcome": "pass", "reason": "Seen."},
        "review_run": {"verdict": "approved"},
        "diagnose_run": {"expected": "blue"},
        "confirm_diagnosis": {"expected": "blue"},
        "overrule_cause": {"cause": "reasoning", "reason": "Seen."},
    }
    for name in ("erase_run", "erase_video", "retain_run", "retain_video"):
        bodies[name] = {"reason": "Because."}
    files = {
        "upload_video": story,
        "upload_subtitles": subtitles,
        "import_checklist": EXAMPLES["site-safety"],
    }

    def call_all(client):
        for path, methods in ninja_api.get_openapi_schema()["paths"].items():
            for method, operation in methods.items():
                name, url = operation["operationId"], path.format(**ids).removeprefix("/api/v1")
                if name in files:
                    response = client.upload(url, files[name])
                else:
                    response = getattr(client, method)(url, **bodies.get(name, {}))
                names_ours = "_id}" in path or "video" in bodies.get(name, {})
                yield name, response, names_ours

    return call_all


def test_a_revoked_key_and_no_key_get_nothing(walk, api, api_for):
    revoked, keyless = api_for(role="admin"), api_for()
    api.post(f"/keys/{revoked.key.id}/revoke")
    keyless.http = Client()

    statuses = [
        response.status_code for each in (revoked, keyless) for _, response, _ in walk(each)
    ]

    assert set(statuses) == {401}
    assert len(statuses) > 60


def test_an_outsider_finds_nothing_and_sees_nothing(walk, api_for, finished, video):
    for name, response, names_ours in walk(api_for("other", role="admin")):
        if names_ours:
            assert response.status_code == 404, name
        else:
            assert response.status_code < 300, name
            assert finished["id"] not in response.text
            assert video not in response.text


@pytest.mark.parametrize("role", ROLES)
def test_each_role_may_do_its_own_work_and_no_more(walk, api_for, role):
    for name, response, _ in walk(api_for(role=role)):
        if ROLES.index(role) < ROLES.index(LEAST_ROLE.get(name, "reviewer")):
            assert response.status_code == 403, name
        else:
            assert response.status_code in (200, 201, 202, 409), (name, response.content)


def test_a_keys_secret_is_not_stored_or_listed(api):
    assert api.key.secret not in str(list(ApiKey.objects.values()))
    assert api.key.secret not in api.get("/keys").text


def test_a_key_is_held_to_its_rate(api_for, monkeypatch):
    monkeypatch.setattr("audit.accounts.throttle._counter", lambda name, seconds: name)
    slow = api_for(requests_per_minute=2)

    assert [slow.get("/modes").status_code for _ in range(3)] == [200, 200, 429]
    assert api_for().get("/modes").status_code == 200


def test_metrics_need_their_own_token(api, finished, home):
    assert api.http.get("/metrics").status_code == 401
    token = (home / "keys/metrics.secret").read_text()

    text = Client(headers={"Authorization": f"Bearer {token}"}).get("/metrics").text

    assert 'videoseek_runs{error_code="",mode="standard",state="finished"} 1.0' in text
