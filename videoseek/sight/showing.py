"""A look becomes as few requests as a profile's limits allow, each with its sight check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from videoseek import wording
from videoseek.events import FramesStamped, Sheet, Step
from videoseek.evidence import Look, Observation, Still
from videoseek.journal import Journal, timed
from videoseek.models.messages import Image, Message, Reply
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Completion, Request
from videoseek.models.usage import Usage
from videoseek.prompts import render
from videoseek.sight.reports import read_plain_report, read_report
from videoseek.sight.token_check import check_tokens
from videoseek.spec import RunSpec
from videoseek.world import World

_FRAMES_IN_A_GRID = 4
_OUTPUT_TOKENS_A_FRAME = 110
_SENT_BYTES_PER_STORED_BYTE = 2  # Base64, and encoding again with the margin.


@dataclass
class Showing:
    """One request, and how to read its reply."""

    step: Step
    profile: Profile
    request: Request
    labelled: dict[str, Still]
    control_usage: list[Usage | None] = field(default_factory=list)

    @property
    def counts_tokens(self) -> bool:
        return self.profile.sight_check == "tokens" and bool(self.labelled)

    def accept(self, completion: Completion) -> None:
        if self.counts_tokens:
            check_tokens(completion.usage, self.control_usage, len(self.labelled))
        self.read(completion.reply)

    def read(self, reply: Reply) -> Observation:
        reader = read_plain_report if self.profile.plain_replies else read_report
        return reader(reply.text, self.labelled, self.profile.name)


def parts_of(look: Look, profile: Profile) -> Iterator[Look]:
    most_frames = min(
        1 if profile.plain_replies else profile.max_images * _per_sheet(look, profile),
        max(profile.max_output_tokens // _OUTPUT_TOKENS_A_FRAME, 1),
    )
    most_bytes = profile.max_request_mb * 1e6 / _SENT_BYTES_PER_STORED_BYTE
    part: list[Still] = []
    for still in look.stills:
        if part and (len(part) == most_frames or sum(s.size for s in [*part, still]) > most_bytes):
            yield look.but(stills=tuple(part))
            part = []
        part.append(still)
    yield look.but(stills=tuple(part))


def show(journal: Journal, step: Step, look: Look, profile: Profile) -> Showing:
    spec = journal.trajectory.spec
    if _is_stamped(profile) and look.stills:
        sheets = _stamped(journal, step, look, profile)
    else:
        sheets = tuple(_numbered(look))
    labels = [label for sheet in sheets for label in sheet.labels]
    request = Request(_messages(spec, look, profile, sheets), profile.max_output_tokens, look)
    return Showing(step, profile, request, dict(zip(labels, look.stills, strict=True)))


def _is_stamped(profile: Profile) -> bool:
    return profile.is_hosted and profile.sight_check == "labels"


def _per_sheet(look: Look, profile: Profile) -> int:
    return _FRAMES_IN_A_GRID if look.tool == "overview" and _is_stamped(profile) else 1


def _stamped(journal: Journal, step: Step, look: Look, profile: Profile) -> tuple[Sheet, ...]:
    def stamp_frames(world: World) -> FramesStamped:
        from videoseek.sight.stamps import stamp

        text = " ".join(
            [m.text for m in _messages(journal.trajectory.spec, look, profile, ())]
            + [wording.seconds(still.time) for still in look.stills]
        )
        per_sheet = _per_sheet(look, profile)
        sheets, latency = timed(lambda: stamp(look, per_sheet, text, world.content))
        return FramesStamped(
            step=step, began=journal.trajectory.clock, latency=latency, sheets=sheets
        )

    return journal.perform((FramesStamped,), step, stamp_frames).sheets


def _numbered(look: Look) -> Iterator[Sheet]:
    for number, still in enumerate(look.stills, 1):
        image = Image(
            sha256=still.sha256, width=still.width, height=still.height, detail=look.detail
        )
        yield Sheet(image=image, labels=(str(number),), frames=(still.sha256,))


def _messages(
    spec: RunSpec, look: Look, profile: Profile, sheets: Sequence[Sheet]
) -> tuple[Message, ...]:
    said = [wording.subtitles(look.subtitles)] if look.subtitles else []
    if not profile.is_hosted:
        return (Message(role="user", parts=(*said, *(s.image for s in sheets), look.query)),)
    if profile.plain_replies:
        question = render(spec, "look_plain", query=look.query)
        shown = [sheet.image for sheet in sheets] or said
        return (Message(role="user", parts=(*shown, question)),)
    # Text between images keeps some servers from fusing them, and the question comes last,
    # since a server that runs out of context drops the oldest parts.
    parts: list[str | Image] = [*said]
    stills = iter(look.stills)
    for sheet in sheets:
        times = ", ".join(wording.seconds(next(stills).time) for _ in sheet.frames)
        number = "" if _is_stamped(profile) else f"{sheet.labels[0]}. "
        parts += [f"{number}At {times} s:", sheet.image]
    parts.append(render(spec, f"look_{look.tool}", query=look.query))
    naming = render(spec, "naming_labels" if _is_stamped(profile) else "naming_numbers")
    return (
        Message(role="system", parts=(render(spec, "observer", naming=naming),)),
        Message(role="user", parts=tuple(parts)),
    )
