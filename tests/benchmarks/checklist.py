"""The example checklist over five webinars, with the local models.

python -m tests.benchmarks.checklist [--seed N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fixtures.webinar import make_webinar
from tests.benchmarks.service import report

# Whether a return is promised, and for how many seconds the risk warning is shown.
PLANS = [(True, 8), (False, 0), (False, 2), (True, 0), (False, 8)]


def breaches(promises_return, warning_seconds):
    """By item number. No webinar mentions past performance, and all comply with the rest."""
    planted = {
        1: promises_return,
        2: promises_return,
        3: not warning_seconds,
        4: warning_seconds < 5,
    }
    return {number for number, is_there in planted.items() if is_there} | {8}


def timed(home, *arguments):
    command = [sys.executable, "manage.py", *map(str, arguments), "--json"]
    environment, began = os.environ | {"VIDEOSEEK_HOME": str(home)}, time.perf_counter()
    printed = subprocess.run(command, env=environment, capture_output=True).stdout
    return json.loads(printed), time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=200)
    parser.add_argument("--webinars", type=int, default=len(PLANS))
    parser.add_argument("--separate", type=int, default=12, help="first asks to time, at most")
    options = parser.parse_args()
    right = planted = passed = total = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, plan in enumerate(PLANS[: options.webinars]):
            webinar = make_webinar(folder / str(number), options.seed + number, *plan)
            found, together = timed(
                folder / "home", "checklist", "financial-promotion", webinar.video
            )
            for result in found["results"]:
                is_breach = result["number"] in breaches(*plan)
                is_right = result["outcome"] == ("exception" if is_breach else "pass")
                right, total, planted = right + is_right, total + 1, planted + is_breach
                passed += is_breach and result["outcome"] == "pass"
                if not is_right:
                    print(plan, result["question"], result["outcome"], result["answer"], flush=True)
        apart = []
        for number, item in enumerate(found["items"][: options.separate]):
            ask = ("ask", webinar.video, item["question"], "--subtitles", webinar.subtitles)
            apart.append(timed(folder / f"first-{number}", *ask, "--mode", "audit")[1])
    met = [
        report("planted breaches that pass", f"{passed} of {planted}", "none", not passed),
        report("items decided rightly", f"{right} of {total}", "80%", right >= 0.8 * total),
    ]
    if apart:
        measured = f"{together:.0f} s, against {sum(apart):.0f} s for {len(apart)} first asks"
        met.append(report("twelve questions", measured, "under half", together < sum(apart) / 2))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
