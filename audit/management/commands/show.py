from argparse import ArgumentParser
from typing import Any

from audit.runs.detail import detail_of
from audit.runs.housekeeping import keep_house
from audit.runs.listing import EventRow
from audit.runs.lookup import find_run
from audit.runs.record import Record
from audit.terminal import command
from audit.terminal.runs import say_outcome, say_step


class Command(command.Command):
    help = "Show a run step by step, from its events alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", help="its id, or the start of it")
        parser.add_argument("--events", action="store_true", help="add every event")

    def run(self, **options: Any) -> command.Result:
        run = find_run(self.caller, options["run"])
        keep_house()
        record = Record.of(run)
        summary = detail_of(run, record)
        self.out.say(f"{summary.video.name}: {summary.question}\n", "bold")
        for event in record.steps.values():
            say_step(self.out, event)
        self.out.say()
        say_outcome(self.out, summary)
        for child in summary.children:
            self.out.say(f"{child.kind.capitalize():<9} {child.id}")
        for review in summary.reviews:
            self.out.say(f"Review    {review.verdict} by {review.actor}. {review.note}")
        data = dict(summary)
        if options["events"]:
            data["events"] = events = [EventRow.of(entry) for entry in record.entries]
            self.out.say()
            rows = ([each.sequence, each.time, each.type, each.actor] for each in events)
            self.out.table(["Event", "Time", "Type", "Actor"], rows)
        return command.Result(data)
