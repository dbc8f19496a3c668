from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from audit import home
from audit.bundles.verification import verify_bundle
from audit.ledger.chain import Problem
from audit.ledger.notes import Checkpoint, PublicKey
from audit.ledger.receipts import Receipt
from audit.runs.integrity import verify_store
from audit.runs.narration import counted
from audit.terminal import command
from audit.terminal.files import read_text
from videoseek.errors import BadInputError


class Command(command.Command):
    help = "Check that the whole store, or a bundle, is as it was recorded."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("bundle", nargs="?", type=Path, metavar="F.zip")
        parser.add_argument(
            "--key",
            action="append",
            default=[],
            metavar="PUBLIC_KEY",
            help="a signer that you trust; after a rotation, give the old key too",
        )
        parser.add_argument("--video", type=Path, help="hold the bundle's frames against it")
        parser.add_argument(
            "--checkpoint",
            type=Path,
            action="append",
            default=[],
            metavar="F",
            help="a checkpoint or receipt kept elsewhere, from which the store must have grown",
        )

    def run(self, **options: Any) -> command.Result:
        keys = [PublicKey.parse(key) for key in options["key"]]
        if options["bundle"] and options["checkpoint"]:
            raise BadInputError("--checkpoint is for checking the store; leave out the bundle.")
        if options["bundle"]:
            return self._bundle(options["bundle"], keys, options["video"])
        if options["video"]:
            raise BadInputError("--video is for checking a bundle; name one.")
        checkpoints = [_checkpoint_in(path) for path in options["checkpoint"]]
        home.set_up()
        found = verify_store(checkpoints, keys)
        extent = f"{counted(found.events, 'event')} in {counted(found.streams, 'stream')}"
        counts = {"events": found.events, "streams": found.streams, "leaves": found.leaves}
        return self._report(found.problems, "verified", extent, counts)

    def _bundle(self, path: Path, keys: list[PublicKey], video: Path | None) -> command.Result:
        found = verify_bundle(path, keys)
        extent = counted(found.events, "event")
        if video and not found.problems:
            from audit.bundles.footage import check_footage

            found.problems += check_footage(path, found, video)
            extent += "; the video's hash and the cited frames match"
        facts = {
            "events": found.events,
            "stream": found.receipt and found.receipt.stream,
            "public_key": found.receipt and found.receipt.public_key,
            "signer_verified": bool(keys) and not found.problems,
        }
        verdict = "verified" if keys else "consistent, signer unverified"
        return self._report(found.problems, verdict, extent, facts)

    def _report(
        self, problems: list[Problem], verdict: str, extent: str, facts: dict[str, Any]
    ) -> command.Result:
        if problems:
            verdict, extent = "failed", counted(len(problems), "problem")
        self.out.say(f"{verdict}: {extent}", "red" if problems else "green")
        for problem in problems:
            self.out.say(str(problem), indent=2)
        listed = [problem._asdict() for problem in problems]
        data = {"ok": not problems, "verdict": verdict, **facts, "problems": listed}
        return command.Result(data, ok=not problems)


def _checkpoint_in(path: Path) -> str:
    text = read_text(path)
    try:
        is_receipt = text.lstrip().startswith("{")
        note = Receipt.model_validate_json(text).checkpoint if is_receipt else text.strip() + "\n"
        Checkpoint.parse(note)
    except ValueError, ValidationError:
        raise BadInputError(
            f"{path} is no checkpoint or receipt; save one with `videoseek checkpoint`."
        ) from None
    return note
