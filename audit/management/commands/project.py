from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import replace
from typing import Any

from audit.accounts.members import set_policy
from audit.accounts.models import Project
from audit.terminal import command
from videoseek.drafting import checked_note


class Command(command.Command):
    help = "List projects, or create one and say whether it may use hosted models."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?")
        parser.add_argument("--hosted", action=BooleanOptionalAction, help="allowed by default")

    def run(self, **options: Any) -> command.Result:
        caller = self.caller
        if options["name"]:
            name = checked_note(options["name"], "name")[:100]
            caller = replace(caller, project=Project.objects.get_or_create(name=name)[0])
        if options["hosted"] is not None:
            set_policy(caller, allows_hosted=options["hosted"])
        projects = list(Project.objects.order_by("name").values("name", "allows_hosted"))
        rows = ([p["name"], "allowed" if p["allows_hosted"] else "forbidden"] for p in projects)
        self.out.table(["Project", "Hosted models"], rows)
        return command.Result(projects)
