"""What the model says in the scenario benchmark, to our loop and to the paper's code alike."""

import json
from itertools import count
from random import Random

from tests.scripted.server import Raw, ScriptedServer, answer, call, input_tokens

QUESTION = "What does the speaker hold up after the break?"
QUERY = "Does the speaker hold something up, and what is it?"
ANSWER = "The speaker holds up a small green book."
THOUGHT_WORDS = 120
CUES, CUE_WORDS, CUE_SECONDS = 900, 11, 4
# A tool, its span, its frames, and the words that describe each.
LOOKS = [
    ("overview", None, 64, 50),
    ("skim", (1203, 1503), 16, 25),
    ("skim", (2411, 2471), 16, 25),
    ("focus", (1333.3, 1349.3), 16, 25),
]

# These average 4.7 letters, as running English does.
_PROSE = (
    "a woman in the yellow jacket stands beside the wooden table and points toward a bright "
    "screen while several people watch from their chairs near the window with papers coffee and "
    "another camera on top"
)


def words(number, seed):
    return " ".join(Random(str(seed)).choices(_PROSE.split(), k=number))


def subtitles():
    def stamp(second):
        return f"00:{second // 60:02}:{second % 60:02}"

    return "\n".join(
        f"{n + 1}\n{stamp(n * CUE_SECONDS)},000 --> {stamp((n + 1) * CUE_SECONDS - 1)},500\n"
        f"{words(CUE_WORDS, ('cue', n))}\n"
        for n in range(CUES)
    )


def thought(turn):
    return words(THOUGHT_WORDS, ("thought", turn))


def notes(turn):
    _, _, frames, length = LOOKS[turn]
    return [words(length, ("note", turn, frame)) for frame in range(frames)]


def server_for_ours():
    server = ScriptedServer()
    for_span = [{"start": s[0], "end": s[1], "query": QUERY} if s else {} for _, s, _, _ in LOOKS]
    server.script = [
        [call(tool, thought=thought(turn), **for_span[turn])]
        for turn, (tool, *_) in enumerate(LOOKS)
    ]
    cited = [{"kind": "frame", "start": 1335, "end": 1338}]
    server.script.append([answer(ANSWER, cited, thought=thought(len(LOOKS)))])

    def describe(request, reply):
        if not request.is_planning:
            turn, message = server.planner_requests[-1].turn, reply["choices"][0]["message"]
            tool, _, _, length = LOOKS[turn]
            found = "yes" if tool == "focus" else "no"
            # The labels stay those that the server read from the pixels.
            seen = zip(json.loads(message["content"])["frames"], notes(turn), strict=True)
            frames = [frame | {"found": found, "note": note} for frame, note in seen]
            # Only our observer is asked for a summary, so only our planner pays for one.
            summary = words(length, ("summary", turn))
            message["content"] = json.dumps({"frames": frames, "found": found, "summary": summary})
        return reply

    server.rewrite = describe
    return server


def server_for_paper():
    server, replies = ScriptedServer(), _replies_to_paper()

    def reply(request):
        used = input_tokens(request, request.pictures())
        request.reported = {"input": used}
        message = {"role": "assistant", **next(replies)}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        usage = {"prompt_tokens": used, "completion_tokens": 1, "total_tokens": used + 1}
        return Raw(200, {"model": request.body["model"], "choices": [choice], "usage": usage})

    server.intercept = reply
    return server


def _replies_to_paper():
    """It asks for a thought, then for the call that the thought implies, then for the result."""
    ids = count()

    def called(name, arguments):
        function = {"name": name, "arguments": json.dumps(arguments)}
        return {"tool_calls": [{"id": f"c{next(ids)}", "type": "function", "function": function}]}

    for turn, (tool, span, frames, _) in enumerate(LOOKS):
        start, end = span or (0, CUES * CUE_SECONDS)
        yield {"content": thought(turn)}
        yield called(tool, {"start_time": start, "end_time": end, "query": QUERY} if span else {})
        times = [f"{start + (end - start) * n / frames:.1f}s" for n in range(frames)]
        timed = list(zip(times, notes(turn), strict=True))
        if span:
            yield {"content": "\n".join(map(": ".join, timed))}
        else:
            described = [{"timestamp": time, "description": note} for time, note in timed]
            yield {"content": json.dumps({"frames": described})}
    yield {"content": thought(len(LOOKS))}
    yield called("answer", {})
    yield {"content": ANSWER}
