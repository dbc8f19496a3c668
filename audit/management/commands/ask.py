from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from audit.runs.asking import Terms, ask
from audit.runs.content import VideoContent
from audit.runs.housekeeping import keep_house
from audit.runs.videos import add_video_file, store_subtitles
from audit.terminal import command
from audit.terminal.options import add_terms, limits, model_choice, optional_time
from audit.terminal.runs import attend
from videoseek import media
from videoseek.drafting import checked_question
from videoseek.modes import DEFAULT_MODE


class Command(command.Command):
    help = "Ask a question about a video, and get a cited answer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("video", type=Path)
        parser.add_argument("question")
        parser.add_argument("--subtitles", type=Path, metavar="F", help="SRT, WebVTT, ASS or TTML")
        parser.add_argument("--from", dest="start", metavar="T", help="look only from this time")
        parser.add_argument("--to", dest="end", metavar="T", help="look only up to this time")
        add_terms(parser, DEFAULT_MODE)

    def run(self, **options: Any) -> command.Result:
        # All that is quick to check comes before the video is copied.
        question, subtitles = checked_question(options["question"]), options["subtitles"]
        start, end = optional_time(options["start"]), optional_time(options["end"])
        terms = Terms.of(options["mode"], model_choice(options), limits(options))
        cues = media.read_subtitles(subtitles) if subtitles else None

        caller = self.caller
        keep_house()
        video = add_video_file(caller, options["video"], progress=self.log.progress)
        speech = store_subtitles(VideoContent(video.id), subtitles, cues) if cues else None
        run = ask(caller, video, question, terms=terms, speech=speech, start=start, end=end)
        return attend(self, run)
