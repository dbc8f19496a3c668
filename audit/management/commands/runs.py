from argparse import ArgumentParser
from textwrap import shorten
from typing import Any

from django.utils.timezone import localtime

from audit.runs.housekeeping import keep_house
from audit.runs.listing import RunFilter, RunRow, runs_of
from audit.runs.models import State
from audit.terminal import command


class Command(command.Command):
    help = "List runs, newest first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--state", choices=State.values)
        parser.add_argument("--search", metavar="TEXT", help="in the question or the answer")
        parser.add_argument("--limit", type=int, default=20, metavar="N")

    def run(self, **options: Any) -> command.Result:
        wanted = RunFilter(state=options["state"], search=options["search"])
        runs = runs_of(self.caller, wanted)[: max(options["limit"], 0)]
        keep_house()
        rows = [RunRow.of(run) for run in runs]
        if rows:
            self.out.table(["Run", "When", "Outcome", "Video", "Question"], map(_cells, rows))
        else:
            self.out.say('No runs. Start one with: videoseek ask VIDEO "QUESTION"')
        return command.Result(rows)


def _cells(row: RunRow) -> list[str]:
    when = f"{localtime(row.created_at):%Y-%m-%d %H:%M}"
    return [row.id, when, row.outcome, row.video_name, shorten(row.question, 70)]
