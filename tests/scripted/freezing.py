"""Stores a sample of today's format: python -m tests.scripted.freezing fixtures/format_N

Run it once for each format that is released. A released sample is never made again.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.deployment import Deployment
from tests.scripted.footage import SUBTITLES, write_story
from tests.scripted.server import FOCUS, Raw, ScriptedServer, answer, call

SWEEP = call("sweep", start=0, end=60, query="a sign")
SPEECH = {"kind": "speech", "start": 41, "end": 43, "quote": "read the sign"}
FRAMES = {"kind": "frame", "start": 40, "end": 43}


def fill(store, server, folder, out):
    """Runs of each kind and ending, and most of what people can do to them."""
    video, subtitles = write_story(folder / "story.mp4"), folder / "story.srt"
    subtitles.write_text(SUBTITLES)
    ask = ("ask", video, "What does the sign look like?", "--model", "scripted")
    skim = call("skim", start=30, end=50, query="a sign")
    server.script = [[skim, call("rewind")], [SWEEP, FOCUS], [answer(citations=[FRAMES, SPEECH])]]
    run = store.command(*ask, "--subtitles", subtitles, "--mode", "audit")["id"]
    store.command("fork", run, "--hint", "Look again.", "--correct", "2.2", "Red.", "--at", "41")
    store.command("rerun", run, "--same-evidence", "--max-turns", 0)
    store.command("review", run, "reject", "--expected", "blue", "--evidence", "5-8")
    store.command("hold", run, "--reason", "A sample.")
    store.command("key", "--rotate")
    store.command("export", run, "--out", out / "bundle.zip")

    server.script = [[FOCUS], [answer("Yes.")]]
    (folder / "policy.csv").write_text("question,expected\nIs a sign shown?,yes\n")
    store.command("checklist", folder / "policy.csv", video, "--model", "scripted")
    store.command("checklist", "policy", video, "--sign-off")
    store.command("erase", store.command(*ask)["id"])
    server.intercept = lambda request: None if request.is_planning else Raw(402, {})
    store.command(*ask)


def main(out):
    out.mkdir()
    server = ScriptedServer()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name) / "home"
        store = Deployment(home, server.url, LOGNAME="sample")
        fill(store, server, Path(name), out)
        # Verifying needs only the public keys.
        for unwanted in [home / "keys/signing.key", home / "profiles.toml", *home.glob("*.lock")]:
            unwanted.unlink()
        shutil.rmtree(home / "cache")
        shutil.make_archive(str(out / "store"), "zip", home)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
