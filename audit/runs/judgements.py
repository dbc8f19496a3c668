"""Where people's reviews and diagnoses of a run stand."""

from audit.runs.events import CauseOverruled, Diagnosed, Reviewed, Truth
from audit.runs.record import Record


def review_state(record: Record) -> str:
    """Each reviewer's last word counts, and none overwrites another's."""
    verdicts = set({said.actor: each.verdict for said, each in record.all_of(Reviewed)}.values())
    return "disputed" if len(verdicts) > 1 else next(iter(verdicts), "")


def standing_cause(record: Record) -> str:
    """An operator's ruling, or else the likeliest cause of the last diagnosis that judged."""
    if rulings := [ruling for _, ruling in record.all_of(CauseOverruled)]:
        return rulings[-1].cause
    judged = [each for _, each in record.all_of(Diagnosed) if each.outcome != "unjudged"]
    if not judged or judged[-1].outcome != "wrong":
        return ""
    return judged[-1].causes[0].cause if judged[-1].causes else "inconclusive"


def latest_diagnosis(record: Record) -> Diagnosed | None:
    diagnoses = [each for _, each in record.all_of(Diagnosed)]
    return diagnoses[-1] if diagnoses else None


def known_truth(record: Record) -> Truth:
    """The last that a reviewer or an operator gave."""
    given = sorted([*record.all_of(Reviewed), *record.all_of(Diagnosed)], key=lambda pair: pair[0])
    known = [each for _, each in given if each.expected or each.evidence]
    return Truth(expected=known[-1].expected, evidence=known[-1].evidence) if known else Truth()
