"""What comes before the first turn."""

from videoseek.events import EvidenceGathered, Step, ToolCalled
from videoseek.evidence import Look
from videoseek.journal import Journal
from videoseek.steps.observe import observe
from videoseek.tools import TOOLS


def prepare(journal: Journal) -> None:
    trajectory = journal.trajectory
    if trajectory.spec.given and not trajectory.calls:
        _take_given_evidence(journal)
    # A fork of a failed run inherits the frames that its parent gathered and never observed.
    observe(journal)


def _take_given_evidence(journal: Journal) -> None:
    for number, evidence in enumerate(journal.trajectory.spec.given or (), 1):
        step = Step(turn=0, call=number)
        tool = evidence.tool if isinstance(evidence, Look) else "sweep"
        start, end = evidence.span
        action = TOOLS[tool].model_validate({"start": start, "end": end, "query": evidence.query})
        thought = "The first run gathered this."
        arguments = action.model_dump_json(exclude_defaults=True)
        journal.note(ToolCalled(step=step, tool=tool, thought=thought, arguments=arguments))
        journal.note(EvidenceGathered(step=step, began=0, latency=0, evidence=evidence))
