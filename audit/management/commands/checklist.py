import re
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from audit.checklists import running
from audit.checklists.deciding import overrule_item, sign_off
from audit.checklists.exporting import export_video, write_spreadsheet
from audit.checklists.grid import Grid, grid_of
from audit.checklists.importing import EXAMPLES, import_file
from audit.checklists.models import Checklist
from audit.checklists.versions import versions_of
from audit.runs.asking import Terms
from audit.runs.housekeeping import keep_house
from audit.runs.models import Run, State, Video
from audit.runs.narration import counted, dollars
from audit.runs.videos import add_subtitle_file, add_video_file
from audit.terminal import command
from audit.terminal.files import check_writable, save
from audit.terminal.options import add_terms, limits, model_choice
from audit.terminal.runs import attend_all
from videoseek.errors import BadInputError
from videoseek.timecode import format_time

_SUBTITLE_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".ttml")
_LANGUAGE = r"\.[a-z]{2,3}(-\w+)?"
_STYLES = {"exception": "red", "needs_review": "yellow"}


class Command(command.Command):
    help = "Hold videos to a checklist. Run it again to go on, or to ask only what changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        examples = ", ".join(EXAMPLES)
        parser.add_argument("file", help=f"CSV or Excel, a saved checklist's name, or: {examples}")
        parser.add_argument(
            "videos", nargs="*", type=Path, metavar="video", help="subtitles beside it are used"
        )
        parser.add_argument("--name", help="of the checklist; the file's by default")
        parser.add_argument(
            "--dry-run", action="store_true", help="give the quote, and ask nothing"
        )
        parser.add_argument("--grid", type=Path, metavar="F.xlsx", help="write the spreadsheet")
        parser.add_argument("--bundles", type=Path, metavar="DIR", help="write one for each video")
        deciding = parser.add_argument_group("deciding, which asks nothing")
        deciding.add_argument("--overrule", type=int, metavar="ITEM")
        deciding.add_argument("--outcome", choices=("pass", "exception"))
        deciding.add_argument("--reason", default="")
        deciding.add_argument("--sign-off", action="store_true")
        add_terms(parser, running.DEFAULT_MODE)

    def run(self, **options: Any) -> command.Result:
        if options["grid"]:
            check_writable(options["grid"], ".xlsx")
        is_deciding = options["overrule"] is not None or options["sign_off"]
        if options["dry_run"] and (is_deciding or not options["videos"]):
            raise BadInputError(
                "--dry-run quotes a run over videos; name some, and decide nothing."
            )
        if options["bundles"] and options["bundles"].is_file():
            raise BadInputError(f"{options['bundles']} is a file; name a folder for the bundles.")
        terms = None
        if options["videos"] and not is_deciding:
            terms = Terms.of(options["mode"], model_choice(options), limits(options))
        caller = self.caller
        keep_house()
        added = {
            add_video_file(caller, p, progress=self.log.progress): p for p in options["videos"]
        }
        # A quote is for the checklist and subtitles as they would be, and saves neither.
        with transaction.atomic():
            checklist = self._checklist(options["file"], options["name"])
            videos = [self._with_subtitles(video, path) for video, path in added.items()]
            quote = terms and running.quote_checklist(caller, checklist, videos, terms)
            transaction.set_rollback(options["dry_run"])
        if is_deciding:
            self._decide(checklist, videos, options)
        elif terms and quote:
            self._say_quote(checklist, quote)
            if options["dry_run"]:
                return command.Result(quote)
            queued = running.run_checklist(self.caller, checklist, videos, terms)
            attend_all(self, queued, "Checking")
        return self._report(checklist, videos, options)

    def _checklist(self, given: str, name: str | None) -> Checklist:
        path = Path(given)
        if not path.is_file() and (saved := versions_of(self.caller, given).first()):
            return saved
        path = path if path.is_file() else EXAMPLES.get(given, path)
        try:
            with path.open("rb") as file:
                return import_file(self.caller, file, name)
        except OSError as error:
            raise BadInputError(
                f"{given} cannot be read ({error.strerror}); give a CSV or Excel file, a saved "
                f"checklist's name, or one of {', '.join(EXAMPLES)}."
            ) from None

    def _with_subtitles(self, video: Video, path: Path) -> Video:
        # As players find them: talk.srt, and talk.en.srt where there is no other.
        beside = [
            p for p in sorted(path.parent.iterdir()) if p.suffix.lower() in _SUBTITLE_SUFFIXES
        ]
        same = [p for p in beside if p.stem == path.stem]
        tagged = [p for p in beside if re.fullmatch(re.escape(path.stem) + _LANGUAGE, p.stem)]
        if not same and len(tagged) > 1:
            raise BadInputError(
                f"{path} has subtitles in several languages; name one {path.stem}.srt."
            )
        for subtitles in (same or tagged)[:1]:
            video = add_subtitle_file(self.caller, video, subtitles)
        return video

    def _say_quote(self, checklist: Checklist, quote: running.ChecklistQuote) -> None:
        most = f", at most {dollars(quote.most_cost_usd)}" if quote.most_cost_usd else ""
        self.log.say(
            f"{checklist}: {counted(quote.questions, 'question')} to ask, {quote.reused} asked "
            f"before. Expect {dollars(quote.expected_cost_usd)}{most}, and about "
            f"{format_time(quote.expected_seconds)} plus indexing."
        )

    def _decide(self, checklist: Checklist, videos: list[Video], options: dict[str, Any]) -> None:
        if not videos or (options["overrule"] is not None and not options["outcome"]):
            raise BadInputError("Name the video, and to overrule also give --outcome and --reason.")
        for video in videos:
            if options["overrule"] is not None:
                ruling = {"outcome": options["outcome"], "reason": options["reason"]}
                overrule_item(self.caller, checklist, video, options["overrule"], **ruling)
            if options["sign_off"]:
                sign_off(self.caller, checklist, video, note=options["reason"])

    def _report(
        self, checklist: Checklist, videos: list[Video], options: dict[str, Any]
    ) -> command.Result:
        grid = grid_of(checklist, videos or None)
        self._say_grid(grid)
        if options["grid"]:
            with options["grid"].open("wb") as file:
                write_spreadsheet(grid, file)
        for row in grid.rows if options["bundles"] else ():
            options["bundles"].mkdir(parents=True, exist_ok=True)
            path = options["bundles"] / f"{slugify(Path(row.video).stem)[:80]}-{row.video_id}.zip"
            with TemporaryFile() as bundle:
                export_video(self.caller, checklist, Video.objects.get(id=row.video_id), bundle)
                save(bundle, path)
            self.out.say(f"Wrote {path}")
        results = [
            {
                "video": row.video,
                "video_id": row.video_id,
                **dict(cell),
                "signed_off": row.signed_off,
            }
            for row in grid.rows
            for cell in row.cells
        ]
        unanswered = [c.run for row in grid.rows for c in row.cells if not c.overruled]
        has_failed = Run.objects.filter(id__in=unanswered, state=State.FAILED).exists()
        facts = {"checklist": grid.name, "version": grid.version, "items": grid.items}
        return command.Result(facts | {"results": results}, ok=not has_failed)

    def _say_grid(self, grid: Grid) -> None:
        self.out.say(f"{grid.name}, version {grid.version}: {counted(len(grid.items), 'item')}")
        for row in grid.rows:
            counts, signed = row.counts, row.signed_off
            self.out.say(
                f"\n{row.video}: {counted(counts['exception'], 'exception')}, "
                f"{counts['needs_review']} to review, {counts['pass']} passed"
                + (f"; signed off by {signed.actor}" if signed else ""),
                "bold",
            )
            for outcome, style in _STYLES.items():
                for cell in (each for each in row.cells if each.outcome == outcome):
                    self.out.say(f"{cell.label}: {cell.number}. {cell.question}", style, indent=2)
                    said = cell.why if cell.overruled else cell.answer or cell.why
                    self.out.say(f"{said} (run {cell.run})", indent=4)
