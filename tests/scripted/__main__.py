"""Puts a video and the scripted server's address in a folder, and serves until it is killed."""

import sys
import threading
from pathlib import Path

from tests.scripted.footage import write_story
from tests.scripted.server import ScriptedServer

folder = Path(sys.argv[1])
write_story(folder / "story.mp4")
(folder / "url").write_text(ScriptedServer().url)
threading.Event().wait()
