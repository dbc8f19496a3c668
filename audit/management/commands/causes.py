from argparse import ArgumentParser
from typing import Any, get_args

from audit.diagnosis.totals import Grouping, totals
from audit.terminal import command


class Command(command.Command):
    help = "Add up the causes of wrong answers, and operational errors apart from them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--by", choices=get_args(Grouping), default="week")

    def run(self, **options: Any) -> command.Result:
        found = totals(self.caller, options["by"])
        group = found.by.replace("_", " ").capitalize()
        for heading, rows in [("Cause", found.causes), ("Operational error", found.errors)]:
            self.out.table([group, heading, "Runs"], ([t.group, t.name, t.runs] for t in rows))
            self.out.say()
        return command.Result(found)
