"""Checking the whole ledger, in constant memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef

from audit.ledger import keys, log, merkle, streams
from audit.ledger.chain import Chain, Problem, content_named
from audit.ledger.events import Erased
from audit.ledger.format import Entry, Head
from audit.ledger.models import Event, Leaf
from audit.ledger.notes import Checkpoint, PublicKey, text_of

_MOST_PROBLEMS_KEPT = 200
_ROWS_AT_ONCE = 500
_ENDINGS = ("run.finished", "run.failed", "run.cancelled")
_EVENTS_WITH_LEAVES = """
    SELECT e.stream, e.sequence, e.type, e.header, e.body, e.salt, leaf.head
    FROM ledger_event e
    LEFT JOIN ledger_leaf leaf ON leaf.stream = e.stream AND leaf.sequence = e.sequence
    {where} ORDER BY e.stream, e.sequence
"""

ContentCheck = Callable[[Entry, Sequence[str]], Iterator[Problem]]


@dataclass
class Findings:
    events: int = 0
    streams: int = 0
    leaves: int = 0
    problems: list[Problem] = field(default_factory=list)

    def add(self, *problems: Problem) -> None:
        self.problems.extend(problems[: _MOST_PROBLEMS_KEPT - len(self.problems)])


def verify_ledger(
    check_content: ContentCheck,
    checkpoints: Sequence[str] = (),
    trusted: Sequence[PublicKey] = (),
) -> Findings:
    """`checkpoints` were kept elsewhere; the log must have grown from each of them."""
    findings = Findings()
    kept = log.kept_checkpoint()
    _check_log(findings, [*checkpoints, *([kept] if kept else [])], trusted or keys.public_keys())
    _check_events(findings, check_content)
    return findings


def verify_stream(stream: str, check_content: ContentCheck) -> Findings:
    """One stream and its receipt, without reading the rest of the log."""
    findings = Findings()
    _check_events(findings, check_content, stream)
    if Leaf.objects.filter(stream=stream).exists():
        receipt = log.receipt_for(stream)
        if fault := receipt.fault():
            findings.add(Problem(stream, receipt.sequence, fault))
    return findings


def _check_log(findings: Findings, outside: Sequence[str], trusted: Sequence[PublicKey]) -> None:
    awaited: dict[int, list[str]] = {}
    for note in outside:
        if any(key.signed(note) for key in trusted):
            awaited.setdefault(Checkpoint.parse(note).size, []).append(note)
        else:
            findings.add(Problem("log", None, "A kept checkpoint is signed by no trusted key."))
    peaks: list[bytes] = []
    note, is_whole = "", True
    columns = ("index", "stream", "sequence", "head", "subtrees", "checkpoint")
    leaves = Leaf.objects.order_by("index").values_list(*columns).iterator(_ROWS_AT_ONCE)
    for index, stream, sequence, head, subtrees, note in leaves:
        leaf = merkle.leaf_hash(Head(stream, sequence, head).as_leaf())
        completed = b"".join(merkle.grow(peaks, findings.leaves, leaf))
        expected = Checkpoint(note.partition("\n")[0], index + 1, merkle.root_of(peaks))
        if is_whole and index != findings.leaves:
            is_whole = False
            findings.add(Problem("log", None, f"Leaf {findings.leaves} is missing."))
        elif is_whole and (completed, str(expected)) != (bytes(subtrees), text_of(note)):
            is_whole = False
            findings.add(Problem(stream, sequence, f"Its leaf, {index}, is not the one signed."))
        findings.leaves += 1
        if any(text_of(kept) != str(expected) for kept in awaited.pop(findings.leaves, [])):
            what = f"Its first {findings.leaves} leaves are not those of a kept checkpoint."
            findings.add(Problem("log", None, what))
    # The last checkpoint commits to every leaf, so its signature vouches for them all.
    if note and not any(key.signed(note) for key in trusted):
        findings.add(Problem("log", None, "Its last checkpoint is signed by no trusted key."))
    for size in awaited:
        what = f"It has {findings.leaves} leaves, and a kept checkpoint has {size}: it was cut."
        findings.add(Problem("log", None, what))


def _check_events(findings: Findings, check_content: ContentCheck, only: str | None = None) -> None:
    erasures = _Erasures()
    chain, unlogged, has_ended = Chain("", erasures.lists), 0, False
    for *columns, logged_head in _rows(only):
        entry = Entry(*columns)
        if entry.stream != chain.stream:
            _check_logged(findings, chain, unlogged)
            chain, unlogged = Chain(entry.stream, erasures.lists), 0
            has_ended = not entry.stream.startswith("run/")
            findings.streams += 1
        findings.events += 1
        if problems := chain.follow(entry):
            findings.add(*problems)
        elif hashes := content_named(entry):
            findings.add(*check_content(entry, hashes))
        # Only the steps of a run that has not ended may be outside the log.
        has_ended = has_ended or entry.type in _ENDINGS
        unlogged = 0 if logged_head or not has_ended else unlogged or entry.sequence
        if logged_head and logged_head != chain.hash:
            what = "It is not the event that the log holds: the chain up to here was rewritten."
            findings.add(Problem(entry.stream, entry.sequence, what))
    _check_logged(findings, chain, unlogged)
    _check_nothing_lost(findings, only)


def _check_logged(findings: Findings, chain: Chain, unlogged: int) -> None:
    if unlogged:
        findings.add(Problem(chain.stream, unlogged, "It is not in the log."))


def _check_nothing_lost(findings: Findings, only: str | None) -> None:
    its_event = Event.objects.filter(stream=OuterRef("stream"), sequence=OuterRef("sequence"))
    leaves = Leaf.objects.filter(stream=only) if only else Leaf.objects.all()
    for leaf in leaves.exclude(Exists(its_event))[:_MOST_PROBLEMS_KEPT]:
        last = streams.head_of(leaf.stream).sequence
        cause = f"the stream ends at {last}" if last else "the whole stream was deleted"
        findings.add(Problem(leaf.stream, leaf.sequence, f"The log holds it, but {cause}."))


def _rows(only: str | None) -> Iterator[tuple[Any, ...]]:
    with connection.chunked_cursor() as cursor:
        where = "WHERE e.stream = %s" if only else ""
        cursor.execute(_EVENTS_WITH_LEAVES.format(where=where), [only] if only else [])
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            yield from rows


class _Erasures:
    """The streams that erasure events list. Those events are checked like any other."""

    def __init__(self) -> None:
        self._listed: set[str] = set()
        self._looked_for = ""

    def lists(self, stream: str) -> bool:
        # Read again on a miss, since an erasure may have come while the check ran.
        if stream not in self._listed and stream != self._looked_for:
            self._looked_for = stream
            events = Event.objects.filter(stream__range=("project/", "project/g"), type="erased")
            for entry in streams.entries(events):
                try:
                    self._listed.update(Erased.model_validate(entry.read().event).streams)
                except ValueError, TypeError:
                    continue
        return stream in self._listed and not stream.startswith("project/")
