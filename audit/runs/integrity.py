"""Verifying the store: the ledger, and the content that its events name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from audit.ledger import streams
from audit.ledger.chain import Problem
from audit.ledger.format import Entry
from audit.ledger.notes import PublicKey
from audit.ledger.verification import ContentCheck, Findings, verify_ledger, verify_stream
from audit.runs.content import VideoContent
from audit.runs.models import Run, Video
from audit.runs.record import video_of
from videoseek.content import digest

_CHECKS_REMEMBERED = 20_000


def verify_store(checkpoints: Sequence[str] = (), trusted: Sequence[PublicKey] = ()) -> Findings:
    return verify_ledger(_content_check(), checkpoints, trusted)


def verify_run(run: Run | Video) -> Findings:
    return verify_stream(run.stream, _content_check())


def _content_check() -> ContentCheck:
    @lru_cache(maxsize=1)
    def video_id(stream: str) -> str | None:
        try:
            return video_of(streams.read(stream, limit=1)[0])
        except ValueError, LookupError, TypeError:
            return None  # The check of its chain reports that.

    @lru_cache(maxsize=_CHECKS_REMEMBERED)
    def fault(video: str, sha256: str) -> str | None:
        try:
            return None if digest(VideoContent(video).get(sha256)) == sha256 else "was replaced"
        except FileNotFoundError:
            return "is missing"

    def check(entry: Entry, hashes: Sequence[str]) -> Iterator[Problem]:
        video = video_id(entry.stream)
        for sha256 in hashes if video else ():
            what = fault(video, sha256)
            # Read again, since an erasure may have come meanwhile.
            if what and streams.read(entry.stream, entry.sequence - 1, limit=1)[0].body:
                yield Problem(entry.stream, entry.sequence, f"Its content {sha256} {what}.")

    return check
