from tests.scripted.server import FOCUS, answer, call

AUDIT = ("--mode", "audit")


def test_the_verifier_sees_the_claim_and_its_evidence_and_none_of_the_reasoning(
    ask, server, subtitles
):
    server.note = lambda request, tile: "An observer's note."
    focus = call("focus", start=39, end=44, query="A planner's query?", thought="A hunch.")
    said = {"kind": "speech", "start": 20, "end": 23, "quote": "not guaranteed"}
    claim = answer("A red sign.", [{"kind": "frame", "start": 40, "end": 40}, said])

    run = ask(*AUDIT, "--subtitles", subtitles, script=[[focus], [claim]], question="Whodunnit?")

    shown = server.observer_requests[-1]
    assert (run["answer"]["verified"], len(shown.image_parts)) == (True, 1)
    assert "A red sign." in shown.text
    assert "Returns are not guaranteed" in shown.text
    for unseen in ("hunch", "planner's query", "observer's note", "Welcome", "I will"):
        assert unseen not in shown.text


def test_a_rejection_goes_back_to_the_planner_and_a_second_leaves_the_answer_tentative(
    ask, cli, events, server
):
    server.verdict = "no"

    run = ask(*AUDIT)

    assert [event["cause"] for event in events(run, "tool.refused")] == ["verifier"]
    assert "did not confirm claim 1" in server.planner_requests[2].text
    assert (run["answer"]["status"], run["answer"]["verified"]) == ("tentative", False)
    assert cli("replay", run["id"]).code == 0


def test_a_mended_claim_is_verified_after_a_doubt(ask, server):
    def doubt_green(request):
        server.verdict = "unsure" if "A green sign." in request.text else None

    server.intercept = doubt_green

    run = ask(*AUDIT, script=[[FOCUS], [answer("A green sign.")], [answer()]])

    assert (run["answer"]["text"], run["answer"]["verified"]) == ("A red sign.", True)


def test_a_verifier_that_got_no_frames_verifies_nothing(ask, server):
    server.gateway = lambda pictures: pictures if len(server.planner_requests) < 2 else []

    run = ask(*AUDIT)

    assert (run["state"], run["answer"]) == ("failed", None)
    assert "verifier" in run["error"]["message"]
