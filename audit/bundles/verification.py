"""Checking a bundle. It needs no database."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import cast
from zipfile import BadZipFile, ZipFile

from audit.bundles import layout
from audit.ledger.chain import Chain, Problem, content_named
from audit.ledger.format import Entry
from audit.ledger.notes import PublicKey
from audit.ledger.receipts import Receipt
from videoseek.errors import BadInputError

_MOST_BYTES = 8 << 30
_MOST_BYTES_READ_WHOLE = 512 << 20
_UNREADABLE = (ValueError, LookupError, TypeError, OverflowError, BadInputError)
_DAMAGED_ZIP = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


@dataclass
class BundleFindings:
    problems: list[Problem] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    receipt: Receipt | None = None
    inner: dict[str, BundleFindings] = field(default_factory=dict)
    """The bundles of runs inside a video's, by file name."""

    @property
    def events(self) -> int:
        return len(self.entries) + sum(each.events for each in self.inner.values())


def verify_bundle(path: Path, trusted: Sequence[PublicKey] = ()) -> BundleFindings:
    """With no trusted key, a pass means only that the bundle agrees with itself."""
    findings = BundleFindings()
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInputError(
            f"{path} cannot be opened ({error.strerror}); check the path."
        ) from None
    try:
        with file, ZipFile(file) as bundle:
            _check(bundle, trusted, findings)
    except (*_DAMAGED_ZIP, OSError) as error:
        findings.problems.append(Problem(path.name, None, f"It is no intact zip: {error}"))
    return findings


def _check(
    bundle: ZipFile, trusted: Sequence[PublicKey], findings: BundleFindings, is_outer: bool = True
) -> None:
    problems = findings.problems
    members = [member for member in bundle.infolist() if not member.is_dir()]
    if sum(member.file_size for member in members) > _MOST_BYTES:
        raise ValueError("it unpacks to more than 8 GB")
    for name, count in Counter(member.filename for member in members).items():
        if count > 1:
            problems.append(Problem(name, None, "It is in the zip twice."))
    hashes = {member.filename: _hash(bundle, member.filename) for member in members}
    try:
        findings.receipt = receipt = Receipt.model_validate_json(_read(bundle, layout.RECEIPT))
        signer, fault = PublicKey.parse(receipt.public_key), receipt.fault()
    except _UNREADABLE:
        problems.append(Problem(layout.RECEIPT, None, "It is missing or cannot be read."))
        return
    if fault:
        problems.append(Problem(layout.RECEIPT, None, fault))
    if trusted and signer not in trusted:
        problems.append(Problem(layout.RECEIPT, None, f"It is signed by another key, {signer}."))
    problems += _check_events(bundle, receipt, hashes, findings.entries)
    problems += _check_manifest(bundle, signer, hashes)
    for name in hashes if receipt.stream.startswith("video/") and is_outer else ():
        if name.startswith(layout.RUNS):
            findings.inner[name] = inner = BundleFindings()
            with ZipFile(BytesIO(_read(bundle, name))) as run_bundle:
                _check(run_bundle, [signer], inner, is_outer=False)
            problems += [each._replace(where=f"{name}: {each.where}") for each in inner.problems]


def _check_events(
    bundle: ZipFile, receipt: Receipt, hashes: dict[str, str], entries: list[Entry]
) -> Iterator[Problem]:
    chain = Chain(receipt.stream, was_erased=lambda _: False)
    lines = _read(bundle, layout.EVENTS).splitlines() if layout.EVENTS in hashes else []
    for line in lines:
        try:
            entry = layout.read_line(line)
            problems = chain.follow(entry)
            named = [] if problems else content_named(entry)
        except _UNREADABLE:
            yield Problem(receipt.stream, chain.sequence + 1, "Its line cannot be read.")
            continue
        entries.append(entry)
        yield from problems
        for sha256 in named:
            if sha256 not in map(hashes.get, layout.content_names(sha256)):
                what = f"Its content {sha256} is missing or was replaced."
                yield Problem(receipt.stream, entry.sequence, what)
    if chain.sequence != receipt.sequence:
        what = f"The receipt ends here, but the events end at {chain.sequence}."
        yield Problem(receipt.stream, receipt.sequence, what)
    elif chain.hash != receipt.hash:
        what = "It is not the event in the receipt: the chain up to here was rewritten."
        yield Problem(receipt.stream, receipt.sequence, what)


def _check_manifest(
    bundle: ZipFile, signer: PublicKey, hashes: dict[str, str]
) -> Iterator[Problem]:
    try:
        note = _read(bundle, layout.MANIFEST).decode()
        signed = layout.read_manifest(note)
    except _UNREADABLE:
        yield Problem(layout.MANIFEST, None, "It is missing or cannot be read.")
        return
    if not signer.signed(note):
        yield Problem(layout.MANIFEST, None, "Its signature is wrong.")
    for name in sorted((signed.keys() | hashes.keys()) - {layout.MANIFEST}):
        if signed.get(name) != hashes.get(name):
            fate = "added" if name not in signed else "edited" if name in hashes else "removed"
            yield Problem(name, None, f"It was {fate} after the bundle was signed.")


def _hash(bundle: ZipFile, name: str) -> str:
    with bundle.open(name) as member:
        return hashlib.file_digest(cast(BufferedIOBase, member), "sha256").hexdigest()


def _read(bundle: ZipFile, name: str) -> bytes:
    if bundle.getinfo(name).file_size > _MOST_BYTES_READ_WHOLE:
        raise ValueError(f"{name} is larger than 512 MB")
    return bundle.read(name)
