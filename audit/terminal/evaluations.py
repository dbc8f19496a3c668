"""An evaluation in a terminal."""

from audit.evaluation.census import Census
from audit.evaluation.models import Trial
from audit.evaluation.report import Figures, Result, Share
from audit.runs.narration import counted
from audit.terminal.screen import Screen

_HEADINGS = ("Type", "Right", "95% interval", "Cites the span", "Both", "False support")
_MEANS = ("Frames", "Tokens", "Cost", "Seconds")
_MOST_NAMED = 5


def say_census(screen: Screen, census: Census) -> None:
    screen.say(
        f"{counted(census.questions, 'question')} about {counted(census.videos, 'video')}, "
        f"in the format of {census.format}: {census.with_options} with options, "
        f"{census.with_evidence} with a true span, {census.with_subtitles} with a subtitle file."
    )
    if missing := census.missing_videos:
        names = ", ".join(missing[:_MOST_NAMED]) + ", ..." * (len(missing) > _MOST_NAMED)
        skipped = counted(census.skipped, "question")
        screen.say(f"Left out: {skipped} whose video was not found ({names}).", "yellow")


def say_trial(screen: Screen, trial: Trial, cause: str) -> None:
    name = f"{trial.question} ({trial.variant})"
    if trial.error_code:
        screen.say(f"{name}: failed ({trial.error_code}). {cause}", "yellow")
    else:
        screen.say(f"{name}: {'right' if trial.right else 'wrong'}, run {trial.run_id}", "dim")


def say_result(screen: Screen, result: Result) -> None:
    screen.say()
    screen.say(result.label, "bold")
    groups = [("All", result.overall), *result.by_type.items()]
    screen.table([*_HEADINGS, *_MEANS], ([name, *_cells(each)] for name, each in groups))
    if result.total_cost_usd:
        screen.say(f"Cost in all: ${result.total_cost_usd:,.2f}")
    if result.changed_by_instructions:
        screen.say(f"Changed by planted instructions: {_share(result.changed_by_instructions)}")
    if result.fixed:
        screen.say(f"Fixed: {', '.join(result.fixed)}", "green")
    if result.broke:
        screen.say(f"Broke: {', '.join(result.broke)}", "red")
    if result.errors:
        errors = ", ".join(f"{count} {code}" for code, count in result.errors.items())
        screen.say(f"Failed, and not counted: {errors}. Run this again to retry them.", "yellow")


def _cells(figures: Figures) -> list[str]:
    accuracy = figures.accuracy
    means = (
        ("{:.1f}", figures.frames),
        ("{:,.0f}", figures.tokens),
        ("${:.4f}", figures.cost_usd),
        ("{:.1f}", figures.seconds),
    )
    return [
        _share(accuracy),
        "{:.0%}-{:.0%}".format(*accuracy.interval) if accuracy else "-",
        *map(_share, (figures.citation_hits, figures.right_and_cited, figures.false_support)),
        *("-" if value is None else form.format(value) for form, value in means),
    ]


def _share(share: Share | None) -> str:
    return f"{share.rate:.1%} ({share.count}/{share.of})" if share else "-"
