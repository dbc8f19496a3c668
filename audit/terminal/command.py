"""What every command shares: `--json`, first-use set-up, and the exit codes."""

import json
import sys
from argparse import ArgumentParser
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from typing import Any, ClassVar

from django.core.management import BaseCommand, CommandParser
from django.db import OperationalError
from pydantic_core import to_jsonable_python

from audit import home
from audit.accounts.callers import DEFAULT_PROJECT, Caller, terminal_caller
from audit.terminal.screen import Screen
from videoseek.errors import BadInputError

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


@dataclass(frozen=True)
class Result:
    data: object
    """What `--json` prints."""
    ok: bool = True


class Command(BaseCommand):
    """`run` speaks to people through `out`, and returns the same for programs."""

    requires_system_checks: ClassVar[list[str]] = []  # type: ignore[misc]
    suppressed_base_arguments: ClassVar[set[str]] = {  # type: ignore[misc]
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print JSON for programs")
        parser.add_argument("--project", default=DEFAULT_PROJECT, metavar="NAME")
        return parser

    def add_arguments(self, parser: ArgumentParser) -> None:
        pass

    def run(self, **options: Any) -> Result:
        raise NotImplementedError

    @cached_property
    def caller(self) -> Caller:
        """Sets the data folder up, so a command that never asks for it needs none."""
        home.set_up()
        return terminal_caller(self._project)

    def handle(self, *args: Any, **options: Any) -> None:
        self._project: str = options["project"]
        self.is_json: bool = options["json"]
        self.log = Screen(sys.stderr)
        self.out = Screen(StringIO() if self.is_json else sys.stdout)
        try:
            result = self.run(**options)
            code = 0 if result.ok else FAILED
        except BadInputError as error:
            result, code = self._refusal("bad_input", str(error)), BAD_INPUT
        except OperationalError as error:
            message = f"The database cannot be used ({' '.join(str(error).split())})."
            result, code = self._refusal("database_unavailable", message), FAILED
        except OSError as error:
            message = f"{error.filename or 'A file'} cannot be used ({error.strerror or error})."
            result, code = self._refusal("storage_error", message), FAILED
        except KeyboardInterrupt:
            result, code = self._refusal("interrupted", "Interrupted."), INTERRUPTED
        finally:
            self.log.end_progress()
        self.give(result.data)
        if code:
            raise SystemExit(code)

    def give(self, data: object) -> None:
        if self.is_json:
            print(json.dumps(to_jsonable_python(data), indent=2), flush=True)

    def _refusal(self, code: str, message: str) -> Result:
        self.log.say(message, "red")
        return Result(
            {"error": {"code": code, "message": message.encode(errors="replace").decode()}}
        )
