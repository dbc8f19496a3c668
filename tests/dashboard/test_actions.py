from audit.runs.content import VideoContent
from audit.runs.models import Run
from audit.runs.record import Record
from tests.dashboard.scene import fail


def test_a_second_verdict_stands_beside_the_first(make_run, member):
    page = f"/runs/{make_run().id}"
    member("reviewer", "first").post(f"{page}/review", {"verdict": "approved"})
    second = member("reviewer", "second")

    shown = second.post(f"{page}/review", {"verdict": "rejected", "holds": "no"}, follow=True).text

    assert "Approved</strong> by first" in shown
    assert "Rejected</strong> by second" in shown
    assert "Disputed" in shown
    assert "Citation 1 does not hold" in shown


def test_only_the_runs_that_were_quoted_start_and_only_once(make_run, server, member):
    operator, alike = (
        member("operator"),
        f"/failures/error_code/{fail(make_run, server).error_code}",
    )
    terms = {"way": "rerun", "mode": "fast"}
    stale = operator.get(f"{alike}/quote", terms).context["quote"]
    fail(make_run, server)
    quote = operator.get(f"{alike}/quote", terms).context["quote"]

    starts = [
        operator.post(f"{alike}/start", terms | {"seal": q.seal}) for q in (stale, quote, quote)
    ]

    assert [start.status_code for start in starts] == [409, 302, 409]
    reruns = Run.objects.filter(relation="rerun", mode="fast")
    assert quote.runs == len(reruns) == 2
    assert quote.most_cost_usd == sum(run.billed_usd for run in reruns)


def test_a_corrected_observation_is_inherited_with_its_turn(make_run, member):
    run = make_run()
    correction = {"after_turn": 0, "turn": 1, "call": "1.1", "note": "Green.", "start": "0:41"}

    member("operator").post(f"/runs/{run.id}/fork", correction)

    [corrected] = Record.of(run.children.get()).trajectory.corrections
    assert (corrected.note, corrected.span) == ("Green.", (41, 41))


def test_a_lost_frame_fails_the_check_of_the_record(make_run, member):
    run = make_run()
    VideoContent(run.video_id).delete_all_but(())

    assert "fails its check" in member("reviewer").get(f"/runs/{run.id}/integrity").text


def test_a_refusal_inside_a_page_is_only_its_sentence(make_run, member):
    marks = {"verdict": "rejected", "start": "<b>"}

    refused = member("reviewer").post(f"/runs/{make_run().id}/review", marks, HTTP_HX_REQUEST="1")

    assert refused.status_code == 400
    assert refused.text.startswith("Shown from: &#x27;&lt;b&gt;&#x27; is not a time")
