"""The signing key, made on first use, and the public halves of all that came before it.

They live outside the database, so that whoever can write to it still cannot sign.
"""

import secrets
from pathlib import Path

from filelock import FileLock

from audit.home import home
from audit.ledger.notes import PublicKey, Signer
from audit.storage import write_whole


def signer() -> Signer:
    if not _secret_file().exists():
        with _lock():
            if not _secret_file().exists():
                _make_key(f"videoseek-audit/{secrets.token_hex(8)}")
    name, seed = _secret_file().read_text().split()
    return Signer(name, bytes.fromhex(seed))


def public_keys() -> list[PublicKey]:
    """Newest first."""
    lines = _public_file().read_text().split() if _public_file().exists() else []
    return [PublicKey.parse(line) for line in lines]


def replace_key() -> PublicKey:
    """The old secret is destroyed. Its public half stays, for all that it signed."""
    name = signer().public_key.name
    with _lock():
        return _make_key(name)


def _make_key(name: str) -> PublicKey:
    seed = secrets.token_bytes(32)
    public_key = Signer(name, seed).public_key
    write_whole(_public_file(), [f"{key}\n".encode() for key in [public_key, *public_keys()]])
    write_whole(_secret_file(), [f"{name} {seed.hex()}\n".encode()])
    return public_key


def _lock() -> FileLock:
    return FileLock(home() / "keys.lock")


def _secret_file() -> Path:
    return home() / "keys" / "signing.key"


def _public_file() -> Path:
    return home() / "keys" / "public.txt"
