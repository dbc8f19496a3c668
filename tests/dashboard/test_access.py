import pytest
from django.test import Client

from audit.ledger.models import Event
from audit.runs.erasure import erase

pytestmark = pytest.mark.slow

OPEN_TO_ALL = {"sign-in", "sign-out"}
OPERATOR = {
    *("fork", "rerun", "confirm", "overrule", "failures", "failures-alike", "batch-quote"),
    *("batch-start", "costs", "evaluations", "evaluation", "profiles", "resume-profile"),
    "cancel",  # Of somebody else's run.
}
ADMIN = {
    *("change-policy", "members", "invite", "change-role", "keys", "create-key", "change-budget"),
    *("revoke-key", "holds", "retention", "retain", "erase", "ledger", "checkpoint"),
}
# Valid for the actions that check their form before they look a key up.
BUDGET = {"monthly_usd": 1}


def visit(client, path):
    response = client.get(path)
    return client.post(path, BUDGET) if response.status_code == 405 else response


def own_routes(scene, run=None):
    # Making a clip takes a second, and is tested on its own.
    paths = scene.paths(run) | {"clip": f"/videos/{scene.answered.video_id}/clips/99"}
    return {name: path for name, path in paths.items() if name not in OPEN_TO_ALL}


def test_every_page_and_action_is_held_to_its_role_and_project(scene, member):
    routes = own_routes(scene)
    clients = {role: member(role) for role in ("reviewer", "operator", "admin")}
    outsider, events = member("admin", "outsider", project="other"), Event.objects.count()
    own = (scene.answered.id, scene.answered.video_id, scene.key, scene.evaluation)

    for path in routes.values():
        assert visit(Client(), path)["Location"].startswith("/sign-in"), path
        if any(name in path for name in own):
            assert visit(outsider, path).status_code == 404, path
    assert Event.objects.count() == events
    for path in ("/queue", "/videos", "/runs", "/runs.csv", "/keys", routes["failures-alike"]):
        shown = b"".join(outsider.get(path)).decode()
        assert not any(name in shown for name in (*own, scene.failed.id)), path

    for role, denied in [("reviewer", OPERATOR | ADMIN), ("operator", ADMIN), ("admin", set())]:
        statuses = {name: visit(clients[role], path).status_code for name, path in routes.items()}
        assert {name for name, status in statuses.items() if status == 403} == denied


def test_no_page_keeps_anything_of_an_erased_video(scene, member, caller):
    admin, routes = member("admin"), own_routes(scene)
    erase(caller, scene.answered.video, reason="Asked for")

    for path in routes.values():
        shown = b"".join(visit(admin, path))
        assert not any(text in shown for text in (b"sign look", b"red sign", b"story.mp4")), path
    assert "Asked for" in admin.get(routes["run"]).text


def test_an_action_needs_the_token_of_its_form(member):
    admin = member("admin")
    admin.handler.enforce_csrf_checks = True

    refused = admin.post("/profiles/policy", {"hosted": "forbid"})

    assert (refused.status_code, "This form has expired" in refused.text) == (403, True)


def test_a_wrong_address_gets_a_page_like_any_other(home):
    assert "no page at this address" in Client().get("/nowhere").text
