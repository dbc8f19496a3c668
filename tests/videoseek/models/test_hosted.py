import json
import time
from itertools import repeat
from pathlib import Path

import pytest

from tests.scripted.server import FOCUS, Raw, answer
from videoseek.configuration import read_profiles
from videoseek.errors import BadInputError
from videoseek.models.casting import ModelChoice, cast_for, resolve
from videoseek.models.usage import Usage

pytestmark = pytest.mark.slow

KEY = "sk-test-0123456789abcdef"
EXAMPLES = Path("docs/profiles.example.toml")


def error(status, message="No.", headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def chat(finish_reason="stop", **message):
    usage = {"prompt_tokens": 700, "completion_tokens": 9}
    return Raw(
        200, {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}
    )


def to_observers(raw):
    return lambda request: None if request.is_planning else raw


@pytest.mark.parametrize(
    ("raw", "code"),
    [
        (error(401, f"Incorrect API key {KEY}"), "bad_key"),
        (error(429, type="insufficient_quota", code="credit_balance_exhausted"), "quota_spent"),
        (error(429, code="project_spend_limit_exceeded"), "quota_spent"),
        (error(400, "Too many images in request: 51, maximum allowed: 50."), "too_many_images"),
        (error(400, code="content_filter"), "content_filtered"),
        (error(400, f"Bad header: Bearer {KEY}"), "request_refused"),
        (error(404), "model_not_found"),
        (error(500, "image input is not supported - hint: provide the mmproj"), "no_vision"),
        (Raw(400, [{"error": {"message": "Missing thought_signature"}}]), "request_refused"),
        (Raw(200, {"error": "Model does not support images."}), "no_vision"),
        (Raw(307, {}, {"Location": "/v1/chat/elsewhere"}), "request_refused"),
        (chat(content=None), "empty_reply"),
        (chat(content=None, refusal="I cannot."), "model_refused"),
        (chat("length", content='{"frames": ['), "cut_off"),
        (chat("content_filter", content=""), "content_filtered"),
        (chat(content="I see a lovely red sign."), "frames_not_seen"),
    ],
)
def test_a_lasting_fault_fails_the_run_at_once_and_is_never_an_observation(
    ask, events, server, home, raw, code
):
    server.intercept = to_observers(raw)

    run = ask()

    assert (run["state"], run["error"]["code"], run["answer"]) == ("failed", code, None)
    assert len(server.observer_requests) == 1
    assert [failure["code"] for failure in events(run, "model.failed")] == [code]
    assert events(run, "observed") == []
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (
            {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
            "cut_off",
        ),
        (
            {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}},
            "content_filtered",
        ),
        (
            {"status": "failed", "error": {"code": "invalid_prompt", "message": "No."}},
            "request_refused",
        ),
        (
            {"output": [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]},
            "model_refused",
        ),
    ],
)
def test_a_failure_inside_a_responses_200_is_a_failure_and_is_paid_for(
    ask, server, profiles, body, code
):
    profiles(new=(server, {"api": "responses"}))
    server.rewrite = lambda request, reply: reply | body

    run = ask("--model", "new")

    assert (run["error"]["code"], run["usage"]["input_tokens"]) == (code, server.reported("input"))


@pytest.mark.parametrize(
    "raw",
    [
        error(429, code="rate_limit_exceeded", headers={"Retry-After": "0.3"}),
        error(503, headers={"retry-after-ms": "300"}),
        Raw(200, {"error": {"code": 502, "message": "Upstream error"}}),
        Raw(200, iter([b"<html>Gateway</html>"])),
    ],
)
def test_what_passes_with_time_is_tried_again_after_the_wait_asked_for(ask, events, server, raw):
    arrivals = []
    server.intercept = lambda _: (
        arrivals.append(time.monotonic()) or (raw if len(arrivals) == 1 else None)
    )

    run = ask()

    assert run["answer"]["status"] == "supported"
    assert [called["step"] for called in events(run, "model.called")[:2]] == [
        [1, 0, 0, 0],
        [1, 0, 0, 1],
    ]
    assert arrivals[1] - arrivals[0] >= 0.3


def test_a_wait_longer_than_the_run_has_left_is_not_begun(ask, server):
    server.intercept = lambda _: error(429, headers={"Retry-After": "7200"})

    assert ask()["error"]["code"] == "rate_limited"
    assert len(server.received) == 1


@pytest.mark.parametrize("drips", [False, True])
def test_a_stall_ends_at_the_timeout_and_its_cost_is_unknown(ask, server, profiles, drips):
    profiles(
        slow=(server, {"timeout": 0.5, "max_attempts": 1, "prices": {"input": 1, "output": 1}})
    )
    body = (time.sleep(0.05 if drips else 30) or b" " for _ in repeat(0))
    server.intercept = to_observers(Raw(200, body))

    run = ask("--observer", "slow")

    assert run["error"]["code"] == "timeout"
    assert (run["usage"]["calls_without_usage"], run["usage"]["cost_usd"]) == (1, None)


def test_the_time_ceiling_cuts_a_slow_look_and_leaves_time_to_answer(ask, server):
    server.intercept = to_observers(Raw(200, (time.sleep(30) or b" " for _ in repeat(0))))

    run = ask("--max-seconds", 3)

    assert (run["answer"]["status"], run["answer"]["forced_by"]) == (
        "insufficient_evidence",
        "time",
    )


def test_a_server_that_is_down_is_named(ask, server, profiles):
    profiles(down=(server, {"max_attempts": 1}))
    server.close()

    assert ask("--model", "down")["error"] == {
        "code": "unreachable",
        "message": f"The planner down failed: No server answers at {server.url}.",
    }


def test_with_no_usage_reported_the_reservation_stands(ask, events, server):
    server.rewrite = lambda request, reply: reply | {"usage": None}

    run = ask()

    reserved = sum(called["reserved"]["tokens"] for called in events(run, "model.called")[:2])
    assert events(run, "turn.began")[1]["left"]["tokens"] == 1_500_000 - reserved
    assert (run["usage"]["input_tokens"], run["usage"]["calls_without_usage"]) == (0, 3)


def test_cached_written_and_reasoning_tokens_are_counted_once(ask, server, profiles):
    prices = {"input": 2, "output": 10, "cached": 0.2, "cache_write": 2.5}
    profiles(priced=(server, {"prices": prices}))
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 100,
        "total_tokens": 1100,
        "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300},
        "completion_tokens_details": {"reasoning_tokens": 80},
    }
    server.rewrite = lambda request, reply: reply | {"usage": usage}

    used = ask("--model", "priced")["usage"]

    assert (used["input_tokens"], used["output_tokens"], used["cached_tokens"]) == (3000, 300, 1800)
    assert used["cost_usd"] == pytest.approx(3 * (100 * 2 + 600 * 0.2 + 300 * 2.5 + 100 * 10) / 1e6)


@pytest.mark.parametrize("input_tokens", [1000, 400_000])
def test_pinned_list_prices_agree_with_their_source_in_each_tier(input_tokens):
    import genai_prices

    profile = resolve("openai", read_profiles(EXAMPLES))
    theirs = genai_prices.Usage(input_tokens=input_tokens, output_tokens=50, cache_read_tokens=200)
    expected = genai_prices.calc_price(theirs, profile.model, provider_id="openai").total_price

    cost = profile.cost(Usage(input_tokens=input_tokens, output_tokens=50, cached_tokens=200))

    assert cost == pytest.approx(float(expected))


def test_opaque_reasoning_returns_unchanged_to_its_maker_and_to_no_other(
    ask, events, server, new_server, profiles
):
    other = new_server()
    profiles(
        new=(server, {"api": "responses", "fallbacks": ["other"]}),
        other=(other, {"api": "responses"}),
    )
    server.script = other.script = [[FOCUS], "Thinking.", [answer()]]
    server.intercept = lambda r: error(402) if r.is_planning and r.turn == 2 else None

    run = ask("--model", "new")

    resent = server.planner_requests[2].items
    assert [i["encrypted_content"] for i in resent if "summary" in i] == ["sealed0", "sealed1"]
    assert [i["phase"] for i in resent if i.get("type") == "message"] == ["commentary"]
    assert "sealed" not in json.dumps(other.planner_requests[0].body)
    assert all(request.body["store"] is False for request in server.received)
    assert events(run, "model.replied")[0]["reply"]["reasoning_summary"] == "Weighing the options."
    assert (run["answer"]["status"], run["degraded"]) == ("supported", True)


def test_a_thought_signature_returns_on_its_call(ask, server):
    extra = {"google": {"thought_signature": "opaque", "serial": 2**63}}

    def sign(request, reply):
        for sent in reply["choices"][0]["message"].get("tool_calls", []):
            sent["extra_content"] = extra
        return reply

    server.rewrite = sign
    ask()

    assert server.planner_requests[1].items[2]["tool_calls"][0]["extra_content"] == extra


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_malformed_arguments_are_recorded_but_not_sent_back(ask, events, server, profiles, api):
    profiles(any=(server, {"api": api}))

    run = ask("--model", "any", script=[[("focus", '{"sta')], [FOCUS], [answer()]])

    assert events(run, "tool.called")[0]["arguments"] == '{"sta'
    assert '{\\"sta"' not in json.dumps(server.planner_requests[1].items)


def test_openai_variables_do_not_reach_another_profiles_server(ask, server, profiles, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: secret\nAuthorization: secret")
    profiles(own=(server, {}))

    ask("--model", "own")

    assert "secret" not in str(server.received[0].headers)
    assert KEY not in str(server.received[0].headers)


@pytest.mark.parametrize("observer", ["wordy", "sighted"])
def test_a_profile_without_vision_is_refused_as_observer_and_as_its_fallback(
    cli, server, story, profiles, observer
):
    profiles(wordy=(server, {"vision": False}), sighted=(server, {"fallbacks": ["wordy"]}))

    outcome = cli("ask", story, "What?", "--model", observer)

    assert (outcome.code, server.received) == (2, [])
    assert "wordy does not declare vision" in outcome.err


def test_the_example_profiles_are_all_usable():
    configured = read_profiles(EXAMPLES)

    for name in ("openai", "azure", "gemini", "vllm", "ollama", "llama-cpp"):
        cast = cast_for(ModelChoice(model=name), configured)
        assert cast.unpriced == []
        assert cast.profiles[name].timeout >= 180


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ('base_url = "https://me:sk-secret@host/v1"', "no password"),
        ('base_url = "https://host/v1"\nkey_env = "sk-secret"', "key_env"),
        ('base_url = "https://host/v1"\napi_key = "sk-secret"', "api_key"),
        ("base_url = ", "TOML"),
    ],
)
def test_a_faulty_profile_is_named_without_repeating_a_secret(tmp_path, line, says):
    path = tmp_path / "profiles.toml"
    path.write_text(f'[mine]\napi = "chat"\nmodel = "m"\n{line}')

    with pytest.raises(BadInputError, match=says) as refusal:
        read_profiles(path)
    assert "sk-secret" not in str(refusal.value)
