from argparse import ArgumentParser
from typing import Any

from audit.ledger import keys
from audit.ledger.rotation import rotate_key
from audit.terminal import command


class Command(command.Command):
    help = "Print the public key that receipts and bundles are checked against."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--rotate", action="store_true", help="sign with a new key from now")

    def run(self, **options: Any) -> command.Result:
        actor = self.caller.actor
        current = rotate_key(actor=actor) if options["rotate"] else keys.signer().public_key
        retired = [str(key) for key in keys.public_keys() if key != current]
        self.out.say(str(current))
        for key in retired:
            self.log.say(f"Retired, for what it signed before: {key}", "dim")
        return command.Result({"public_key": str(current), "retired": retired})
