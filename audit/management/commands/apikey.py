from argparse import ArgumentParser
from typing import Any

from pydantic import ValidationError

from audit.accounts.api_keys import KeyTerms, create_key, list_keys, revoke_key
from audit.accounts.models import Role
from audit.terminal import command
from videoseek.errors import BadInputError, first_problem


class Command(command.Command):
    help = "Create, list or revoke API keys."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=("create", "list", "revoke"))
        parser.add_argument("name", nargs="?", help="for a new key; the id of one to revoke")
        parser.add_argument("--role", choices=Role.values, help="operator by default")
        parser.add_argument("--modes", nargs="+", metavar="M", help="all by default")
        parser.add_argument("--profiles", nargs="+", metavar="P", help="all by default")
        parser.add_argument("--requests-per-minute", type=int, metavar="N")
        parser.add_argument("--monthly-usd", type=float, metavar="N")
        parser.add_argument("--monthly-tokens", type=int, metavar="N")

    def run(self, **options: Any) -> command.Result:
        if options["action"] == "create":
            return self._create(options)
        if options["action"] == "revoke":
            key = revoke_key(self.caller, options["name"] or "")
            self.out.say(f"Revoked {key.name}.")
            return command.Result(key)
        keys = list_keys(self.caller)
        rows = ([k.id, k.name, k.role, "revoked" if k.revoked_at else "live"] for k in keys)
        self.out.table(["Key", "Name", "Role", "State"], rows)
        return command.Result(keys)

    def _create(self, options: dict[str, Any]) -> command.Result:
        given = {name: options[name] for name in KeyTerms.model_fields if options[name] is not None}
        try:
            key = create_key(self.caller, KeyTerms(**given))
        except ValidationError as error:
            raise BadInputError(f"That key will not do ({first_problem(error)}).") from None
        self.log.say(f"Key {key.id}. Its secret is shown only now:")
        self.out.say(key.secret or "")
        return command.Result(key)
