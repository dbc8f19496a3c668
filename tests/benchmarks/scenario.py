"""Counts the model calls, input tokens and wall time of one question, beside the paper's code.

Both run as commands against a loopback model that follows one script: an overview of an hour of
video, two skims, a focus and an answer. A first ask also stores the video; a second finds it.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.benchmarks import scenario_script as script
from tests.benchmarks.frame_inputs import made
from tests.benchmarks.frames import verdict

VIDEOSEEK = Path(sys.executable).with_name("videoseek")
MAX_CALLS = 9
MAX_TOKENS = {"subtitles": 150_000, "no-subtitles": 70_000}
MIN_SPEEDUP = 5
ASKS = ("first ask", "second ask")


class Result(NamedTuple):
    calls: int
    tokens: int
    seconds: float


def timed(server, command, environment, folder=None):
    began = time.perf_counter()
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    require(done.returncode == 0, f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return Result(len(server.received), server.reported("input"), seconds), done.stdout


def require(holds, complaint):
    """Figures count only for a run that did the whole of the work."""
    if not holds:
        sys.exit(complaint)


def ask_ours(video, subtitles, environment):
    command = [VIDEOSEEK, "ask", video, script.QUESTION, "--model", "openai:scripted", "--json"]
    command += ["--subtitles", subtitles] if subtitles else []
    with closing(script.server_for_ours()) as server:
        result, output = timed(server, command, environment | {"OPENAI_BASE_URL": server.url})
    run, planning = json.loads(output), server.planner_requests
    require(run["answer"]["status"] == "supported", f"The answer is not supported: {output}")
    require_told(planning[-1], subtitles)
    for earlier, later in pairwise(planning):
        is_prefix = later.items[: len(earlier.items)] == earlier.items
        has_same_tools = later.body["tools"] == earlier.body["tools"]
        require(is_prefix and has_same_tools, "A planner request does not extend the one before.")
    return result


def ask_paper(video, subtitles, environment, options):
    command = [options.paper_python, "-m", "videoseek.cli", "--video_path", video]
    command += ["--user_query", script.QUESTION]
    command += ["--subtitle_path", subtitles] if subtitles else []
    with closing(script.server_for_paper()) as server, TemporaryDirectory() as output:
        # Its client would otherwise download a price list.
        local = {"OPENAI_API_BASE": server.url, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        command += ["--output_dir", output]
        result, said = timed(server, command, environment | local, options.paper)
    require(script.ANSWER in said, f"The paper's code did not answer:\n{said}")
    require_told(server.received[-1], subtitles)
    return result


def require_told(request, subtitles):
    told = request.text + json.dumps(request.items)
    turns = range(len(script.LOOKS))
    owed = [text for turn in turns for text in (script.thought(turn), *script.notes(turn))]
    owed += subtitles.read_text().splitlines()[2::4] if subtitles else []
    require(all(text in told for text in owed), "A thought, note or cue never reached the planner.")


def one_round(case, video, options):
    with TemporaryDirectory() as folder:
        subtitles = Path(folder, "hour.srt") if case == "subtitles" else None
        if subtitles:
            subtitles.write_text(script.subtitles())
        environment = os.environ | {
            "VIDEOSEEK_HOME": f"{folder}/home",
            "DATABASE_URL": "",
            "OPENAI_API_KEY": "none",
        }
        # The database is made once for an installation, and so is not timed.
        subprocess.run([VIDEOSEEK, "runs"], env=environment, check=True, capture_output=True)
        for ask in ASKS:
            yield ask, ask_ours(video, subtitles, environment)
        yield "paper", ask_paper(video, subtitles, environment, options)


def report(case, video, options):
    """Prints one case, and gives whether each of its targets was met."""
    rounds = defaultdict(list)
    # They take turns, so that a slow spell of the machine falls on all of them.
    for _ in range(options.rounds):
        for name, result in one_round(case, video, options):
            rounds[name].append(result)
    typical = {name: Result(*map(median, zip(*rs, strict=True))) for name, rs in rounds.items()}
    for name, (calls, tokens, seconds) in typical.items():
        times = [result.seconds for result in rounds[name]]
        print(
            f"  {name:12}{calls:3.0f} calls {tokens:8,.0f} input tokens {seconds:6.2f} s"
            f" ({min(times):.2f}-{max(times):.2f})"
        )
    calls, tokens, _ = map(max, zip(*(r for ask in ASKS for r in rounds[ask]), strict=True))
    yield verdict(calls <= MAX_CALLS, f"{calls} calls, at most {MAX_CALLS}")
    yield verdict(tokens <= MAX_TOKENS[case], f"{tokens:,} tokens, at most {MAX_TOKENS[case]:,}")
    for ask in ASKS:
        ratio = typical["paper"].seconds / typical[ask].seconds
        yield verdict(ratio >= MIN_SPEEDUP, f"paper / {ask} = {ratio:.2f}, at least {MIN_SPEEDUP}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--footage", type=Path, required=True, help="any video to make inputs from")
    parser.add_argument("--inputs", type=Path, required=True, help="a folder to keep them in")
    parser.add_argument("--paper", type=Path, required=True, help="a checkout of the paper's code")
    parser.add_argument(
        "--paper-python", type=os.path.abspath, required=True, help="a Python that can run it"
    )
    parser.add_argument("--only", nargs="+", choices=MAX_TOKENS, default=list(MAX_TOKENS))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    video = made("hour.mp4", options.footage, options.inputs).resolve()
    verdicts = []
    for case in options.only:
        print(case, flush=True)
        verdicts += report(case, video, options)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
