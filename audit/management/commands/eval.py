from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from audit.evaluation.census import Census, sample
from audit.evaluation.files.formats import read_questions
from audit.evaluation.files.library import Library
from audit.evaluation.plot import plot
from audit.evaluation.report import report_of
from audit.evaluation.variants import FULL, PAPER_TABLE, Variant
from audit.runs.asking import Terms
from audit.runs.housekeeping import keep_house
from audit.terminal import command
from audit.terminal.evaluations import say_census, say_result, say_trial
from audit.terminal.files import check_writable
from audit.terminal.options import add_terms, limits, model_choice
from videoseek.errors import BadInputError
from videoseek.modes import DEFAULT_MODE

_HOSTED_JOBS = 4


class Command(command.Command):
    help = "Ask a file of questions with known answers, and score the runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="JSON, JSON Lines, CSV, TSV or Parquet")
        add("--videos", type=Path, metavar="DIR", help="the file's own folder by default")
        add("--subtitles", type=Path, metavar="DIR", help="if they are not among the videos")
        add("--dry-run", action="store_true", help="read the file and count; ask nothing")
        add(
            "--variant",
            action="append",
            default=[],
            metavar="V",
            help="full, paper, uniform:N, without:TOOL, alpha:N or no-subtitles; + joins them",
        )
        add("--paper-table", action="store_true", help="the variants that the paper reports")
        add("--sample", type=int, metavar="N", help="only so many questions, the same each time")
        add("--jobs", type=int, metavar="N", help="runs at once; 4, or 1 with the local observer")
        add("--fresh", action="store_true", help="start again, and reuse no earlier answer")
        add("--plot", type=Path, metavar="F.svg", help="draw accuracy against frames")
        add_terms(parser, DEFAULT_MODE)

    def run(self, **options: Any) -> command.Result:
        for name in ("sample", "jobs"):
            if options[name] is not None and options[name] < 1:
                raise BadInputError(f"--{name} is below 1; give 1 or more.")
        read = read_questions(options["file"])
        videos = options["videos"] or options["file"].parent
        library = Library(videos, options["subtitles"])
        census = Census.of(read, library)
        if options["dry_run"]:
            say_census(self.out, census)
            if census.types:
                self.out.table(["Type", "Questions"], census.types.items())
            return command.Result(census)
        if census.skipped == census.questions:
            raise BadInputError(
                f"None of the videos, such as {census.missing_videos[0]}, is under {videos}; "
                "name their folder with --videos."
            )
        terms = Terms.of(options["mode"], model_choice(options), limits(options))
        names = [*options["variant"], *(PAPER_TABLE if options["paper_table"] else ())]
        variants = [Variant.named(name, terms) for name in dict.fromkeys(names or [FULL])]
        is_guided = not terms.cast.planners()[0].is_hosted
        if is_guided and any(variant.lacks_search for variant in variants):
            self.log.say("Without search the guided planner finds little; see --planner.", "yellow")
        plot_file = options["plot"] and check_writable(options["plot"], ".svg")
        at_hand = [question for question in read.questions if library.video(question)]
        is_hosted = terms.cast.profiles[terms.cast.observer].is_hosted

        from audit.evaluation.evaluating import evaluate, open_evaluation

        evaluation = open_evaluation(self.caller, read, fresh=options["fresh"])
        keep_house()
        say_census(self.out, census)
        is_complete = evaluate(
            self.caller,
            evaluation,
            sample(at_hand, options["sample"] or len(at_hand)),
            library=library,
            variants=variants,
            jobs=options["jobs"] or (_HOSTED_JOBS if is_hosted else 1),
            progress=self.log.progress,
            watch=partial(say_trial, self.log),
        )
        if not is_complete:
            self.log.say("Run after run failed; mend the cause and run this again.", "red")
        report = report_of(evaluation)
        for result in report.results:
            say_result(self.out, result)
        if plot_file:
            plot_file.write_text(plot(report), encoding="utf-8")
        asked = {(variant.mode, variant.model, variant.name) for variant in variants}
        has_failures = any(
            r.errors for r in report.results if (r.mode, r.model, r.variant) in asked
        )
        return command.Result(dict(census) | dict(report), ok=not has_failures)
