import pytest


@pytest.mark.parametrize(("spare", "code"), [(0, "cut_off"), (1, None)])
def test_a_reply_that_fills_the_cap_is_cut_off_whatever_its_status(
    ask, server, profiles, spare, code
):
    def fill(request, reply):
        if not request.is_planning:
            reply["usage"]["output_tokens"] = request.body["max_output_tokens"] - spare
        return reply

    server.rewrite = fill
    profiles(eager=(server, {"api": "responses"}))
    run = ask("--model", "eager")
    assert (run["error"] or {}).get("code") == code
