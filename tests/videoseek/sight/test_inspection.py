import json
import threading

import pytest

from audit.runs.content import VideoContent
from tests.scripted.server import FOCUS, answer, call
from videoseek.content import digest

pytestmark = pytest.mark.slow

GATEWAYS = {
    "all dropped": lambda pictures: [],
    "early ones dropped": lambda pictures: pictures[-2:],
    "middle ones dropped": lambda pictures: [pictures[0], pictures[-1]] if pictures else [],
    "two in the middle dropped": lambda pictures: pictures[:2] + pictures[4:],
    "pairs fused": lambda pictures: pictures[::2],
}


@pytest.mark.parametrize("check", ["labels", "tokens"])
@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize("fault", GATEWAYS)
def test_frames_lost_behind_a_200_are_neither_evidence_nor_coverage(
    ask, events, server, profiles, fault, api, check
):
    profiles(lossy=(server, {"api": api, "sight_check": check}))
    server.gateway = GATEWAYS[fault]
    arrived = GATEWAYS[fault]([39, 40, 41, 42, 43, 44])

    run = ask("--model", "lossy", "--max-turns", 2)

    if check == "labels" and len(arrived) >= 3:
        assert run["coverage"]["frames"] == len(arrived)
        assert set(run["answer"]["citations"][0]["times"]) <= set(arrived)
        assert "NOT seen" in server.planner_requests[1].text
    else:
        assert (run["error"]["code"], run["answer"]) == ("frames_not_seen", None)
        assert run["coverage"]["frames"] == 0
    assert "Invented" not in json.dumps(events(run, "observed"))


def test_a_check_on_tokens_passes_when_every_image_adds_its_tokens(ask, server, profiles):
    profiles(weak=(server, {"sight_check": "tokens"}))

    run = ask("--model", "weak")

    assert run["answer"]["status"] == "supported"
    assert sorted(len(r.image_parts) for r in server.observer_requests) == [0, 1, 6]


def test_a_check_on_tokens_fails_where_no_usage_is_reported(ask, server, profiles):
    profiles(weak=(server, {"sight_check": "tokens"}))
    server.rewrite = lambda request, reply: reply | {"usage": None}

    assert ask("--model", "weak")["error"]["code"] == "frames_not_seen"


def test_a_model_too_weak_for_json_gets_one_frame_and_answers_in_words(ask, server, profiles):
    profiles(weak=(server, {"sight_check": "tokens", "plain_replies": True}))

    run = ask("--observer", "weak")

    assert run["answer"]["citations"][0]["times"] == [40, 41, 42, 43]


def test_labels_are_journalled_and_in_no_text_and_citations_name_the_clean_frame(
    ask, events, server
):
    run = ask()

    [stamped], [request] = events(run, "frames.stamped"), server.observer_requests
    labels = [label for sheet in stamped["sheets"] for label in sheet["labels"]]
    assert len(set(labels)) == 6
    assert not any(label in request.text.upper() for label in labels)
    content = VideoContent(run["video"]["id"])
    sent = json.loads(content.get(events(run, "model.called")[1]["messages"][1]))
    recorded = [part["sha256"] for part in sent["parts"] if isinstance(part, dict)]
    assert recorded == [sheet["image"]["sha256"] for sheet in stamped["sheets"]]
    assert [digest(picture.fp.getvalue()) for picture in request.pictures()] == recorded
    clean = [sheet["frames"][0] for sheet in stamped["sheets"]]
    assert run["answer"]["citations"][0]["frames"] == clean[1:5]
    assert not set(clean) & set(recorded)


def test_a_named_fallback_sees_what_was_lost_and_the_run_says_so(ask, server, new_server, profiles):
    spare, unnamed = new_server(), new_server()
    profiles(
        blind=(server, {"fallbacks": ["spare"]}),
        spare=(spare, {"fallbacks": ["unnamed"]}),
        unnamed=(unnamed, {}),
    )
    server.gateway = GATEWAYS["all dropped"]

    run = ask("--model", "blind")

    assert (run["degraded"], run["answer"]["status"]) == (True, "supported")
    assert run["answer"]["citations"][0]["observer"] == "spare"
    assert "seen by spare (a fallback model)" in server.planner_requests[1].text

    spare.gateway = GATEWAYS["all dropped"]
    assert "declare vision: local, spare, unnamed" in ask("--model", "blind")["error"]["message"]
    assert unnamed.received == []


def test_a_request_can_forbid_fallback(ask, server, new_server, profiles):
    spare = new_server()
    profiles(blind=(server, {"fallbacks": ["spare"]}), spare=(spare, {}))
    server.gateway = GATEWAYS["all dropped"]

    assert ask("--model", "blind", "--no-fallback")["state"] == "failed"
    assert spare.received == []


def test_frames_go_in_as_few_requests_as_allowed_and_the_parts_run_together(ask, server, profiles):
    profiles(capped=(server, {"max_images": 4}))
    both = threading.Barrier(2, timeout=20)
    server.intercept = lambda request: None if request.is_planning else both.wait() and None

    run = ask("--model", "capped")

    assert sorted(len(request.image_parts) for request in server.observer_requests) == [2, 4]
    assert run["coverage"]["frames"] == 6


def test_a_timestamp_stands_between_images_and_many_frames_go_at_low_detail(ask, server):
    close = call("skim", start=30, end=50, query="q", detail="high")

    ask(script=[[call("overview")], [FOCUS], [close], [answer()]])

    overview, focus, skim = server.observer_requests
    details = [{p["image_url"]["detail"] for p in r.image_parts} for r in (overview, focus, skim)]
    assert details == [{"low"}, {"high"}, {"high"}]
    assert len(overview.image_parts) == 8
    assert [part.get("text") for part in focus.parts[:4]] == ["At 39 s:", None, "At 40 s:", None]


def test_the_observer_may_differ_by_tool(ask, server, new_server, profiles):
    cheap = new_server()
    profiles(cheap=(cheap, {}))

    ask("--observer", "overview=cheap", script=[[call("overview"), FOCUS], [answer()]])

    assert [len(request.image_parts) for request in cheap.received] == [8]
    assert [len(request.image_parts) for request in server.observer_requests] == [6]
