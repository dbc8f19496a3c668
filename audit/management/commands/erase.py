from argparse import ArgumentParser
from typing import Any

from audit.runs.erasure import erase, targets_of
from audit.runs.housekeeping import keep_house
from audit.terminal import command
from audit.terminal.subjects import add_subject, subject_of


class Command(command.Command):
    help = "Erase a run with its forks, or a stored video with its runs. It cannot be undone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_subject(parser)
        parser.add_argument("--reason", default="None given.", help="stays on the record for good")
        parser.add_argument("--dry-run", action="store_true", help="only list what would go")

    def run(self, **options: Any) -> command.Result:
        subject = subject_of(self.caller, options)
        keep_house()
        if options["dry_run"]:
            verb, streams = "would_erase", [target.stream for target in targets_of(subject)]
        else:
            verb, streams = "erased", erase(self.caller, subject, reason=options["reason"])
        for stream in streams:
            self.out.say(f"{verb.replace('_', ' ').capitalize()} {stream.replace('/', ' ')}")
        if not streams:
            self.out.say("It was erased before, and nothing of it is left.")
        return command.Result({verb: streams})
