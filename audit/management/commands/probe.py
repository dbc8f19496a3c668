from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from audit.runs.narration import counted
from audit.runs.probing import probe
from audit.terminal import command
from videoseek.timecode import format_span, format_time

_CUES_SHOWN = 5


class Command(command.Command):
    help = "Show a video's length, size and subtitles as a run would read them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("video", type=Path)
        parser.add_argument("--subtitles", type=Path, metavar="F")

    def run(self, **options: Any) -> command.Result:
        found = probe(options["video"], subtitles=options["subtitles"])
        sound = "with sound" if found.has_audio else "no sound"
        cues = counted(len(found.cues), "subtitle line")
        self.out.say(
            f"{format_time(found.duration)}, {found.width}x{found.height}, {sound}, {cues}"
        )
        for cue in found.cues[:_CUES_SHOWN]:
            speaker = f"{cue.speaker}: " if cue.speaker else ""
            self.out.say(f"{format_span(cue.start, cue.end)} {speaker}{cue.text}", indent=2)
        for note in found.notes:
            self.out.say(note, "yellow")
        return command.Result(found)
