from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from audit.accounts.members import password_link, set_role
from audit.accounts.models import Role
from audit.terminal import command


class Command(command.Command):
    help = "Give a person a role in a project, and print a link for choosing a password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("role", choices=[*Role.values, "none"])

    def run(self, **options: Any) -> command.Result:
        role = None if options["role"] == "none" else Role(options["role"])
        user, link = set_role(self.caller, options["username"], role), None
        if role:
            url = settings.PUBLIC_URL or "http://127.0.0.1:8000"
            link = f"{url}{password_link(self.caller, user)}"
            self.out.say(f"{user} is {role} in {self.caller.project}. To choose a password, once:")
            self.out.say(link)
        else:
            self.out.say(f"{user} has no role in {self.caller.project}.")
        return command.Result({"username": user.username, "role": role, "link": link})
