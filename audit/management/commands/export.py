from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from audit.bundles.export import export
from audit.runs.lookup import find_run
from audit.terminal import command
from audit.terminal.files import check_writable, save


class Command(command.Command):
    help = "Write a run's signed bundle: its report, events, frames and receipt."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument("--out", type=Path, metavar="F.zip", help="RUN.zip by default")
        parser.add_argument("--reason", default="", help="goes on the record")

    def run(self, **options: Any) -> command.Result:
        run = find_run(self.caller, options["run"])
        path = check_writable(options["out"] or Path(f"{run.id}.zip"), ".zip")
        with TemporaryFile() as bundle:
            receipt = export(self.caller, run, bundle, reason=options["reason"])
            save(bundle, path)
        self.out.say(f"Wrote {path}. Check it with:")
        self.out.say(f"videoseek verify {path} --key {receipt.public_key}", indent=2)
        return command.Result({"run": run.id, "out": str(path), "receipt": receipt})
