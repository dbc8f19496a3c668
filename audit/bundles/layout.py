"""The files of a bundle, format version 1. docs/ledger.md describes it for other verifiers."""

from collections.abc import Mapping

from pydantic_core import from_json

from audit.ledger.format import Entry
from audit.ledger.notes import text_of
from videoseek.content import canonical

EVENTS = "events.jsonl"
RECEIPT = "receipt.json"
REPORT = "report.html"
MANIFEST = "manifest.txt"
RUNS = "runs/"

_MANIFEST_HEADING = "videoseek-audit bundle 1"
_JPEG = b"\xff\xd8"


def content_name(sha256: str, data: bytes) -> str:
    return content_names(sha256)[not data.startswith(_JPEG)]


def content_names(sha256: str) -> tuple[str, str]:
    return f"frames/{sha256}.jpg", f"content/{sha256}.json"


def write_line(entry: Entry) -> bytes:
    salt = (entry.salt or b"").hex().encode()
    return b'{"body":%b,"header":%b,"salt":"%b"}\n' % (entry.body or b"null", entry.header, salt)


def read_line(line: bytes) -> Entry:
    """Raises `ValueError`, `LookupError` or `TypeError`."""
    fields = from_json(line)
    header, body = fields["header"], fields.get("body")
    return Entry(
        str(header["stream"]),
        int(header["sequence"]),
        str(header["type"]),
        canonical(header),
        None if body is None else canonical(body),
        None if body is None else bytes.fromhex(fields["salt"]),
    )


def write_manifest(hashes: Mapping[str, str]) -> str:
    lines = [f"{sha256}  {name}" for name, sha256 in sorted(hashes.items())]
    return "\n".join([_MANIFEST_HEADING, *lines, ""])


def read_manifest(note: str) -> dict[str, str]:
    heading, *lines = text_of(note).splitlines()
    if heading != _MANIFEST_HEADING:
        raise ValueError(heading)
    return {name: sha256 for sha256, _, name in (line.partition("  ") for line in lines)}
