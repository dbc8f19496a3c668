from argparse import ArgumentParser
from datetime import date, datetime, time
from typing import Any

from django.utils.timezone import get_current_timezone

from audit.runs.retention import set_retention
from audit.terminal import command
from audit.terminal.subjects import add_subject, subject_of


class Command(command.Command):
    help = "Keep a run or a video from erasure: by a legal hold, or until a date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_subject(parser)
        parser.add_argument("--reason", required=True)
        either = parser.add_mutually_exclusive_group()
        either.add_argument("--release", action="store_true", help="end the legal hold")
        either.add_argument(
            "--until", type=date.fromisoformat, metavar="YYYY-MM-DD", help="in place of a hold"
        )

    def run(self, **options: Any) -> command.Result:
        subject, day = subject_of(self.caller, options), options["until"]
        set_retention(
            self.caller,
            subject,
            reason=options["reason"],
            held=None if day else not options["release"],
            retain_until=day and datetime.combine(day, time(23, 59, 59), get_current_timezone()),
        )
        until = f", kept until {subject.retain_until:%Y-%m-%d}" if subject.retain_until else ""
        self.out.say(f"{subject.stream}: {'held' if subject.held else 'not held'}{until}")
        facts = {
            "stream": subject.stream,
            "held": subject.held,
            "retain_until": subject.retain_until,
        }
        return command.Result(facts)
