from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from audit.diagnosis.past_cases import QUESTIONS, write_past_cases
from audit.runs.narration import counted
from audit.terminal import command
from videoseek.errors import BadInputError


class Command(command.Command):
    help = "Export reviewed runs as an eval set, to try a new model on them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")

    def run(self, **options: Any) -> command.Result:
        folder = options["out"]
        if (folder / QUESTIONS).exists():
            raise BadInputError(f"{folder / QUESTIONS} exists; remove it or name another folder.")
        try:
            count = write_past_cases(self.caller, folder)
        except OSError as error:
            raise BadInputError(
                f"{folder} cannot be written ({error.strerror}); name another."
            ) from None
        self.out.say(f"Wrote {counted(count, 'question')}. To see what a model fixes and breaks:")
        self.out.say(f"videoseek eval {folder / QUESTIONS} --videos {folder} --model P", indent=2)
        return command.Result({"questions": count, "file": str(folder / QUESTIONS)})
