"""C2SP signed notes with Ed25519, and the checkpoints written in them."""

import re
from base64 import b64decode, b64encode
from hashlib import sha256
from typing import NamedTuple, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from videoseek.errors import BadInputError

_ED25519 = b"\x01"
_PUBLIC_KEY = re.compile(r"([^\s+]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})")


class PublicKey(NamedTuple):
    name: str
    raw: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _PUBLIC_KEY.fullmatch(text.strip())
        key = cls(match[1], b64decode(match[2])[1:]) if match else None
        if key is None or str(key) != text.strip():
            raise BadInputError("That is no public key; give the line that `videoseek key` prints.")
        return key

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.raw).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{encode(_ED25519 + self.raw)}"

    def signed(self, note: str) -> bool:
        """Whether the note is exactly a text with this key's signature."""
        text = text_of(note)
        try:
            signature = b64decode(note.rpartition(" ")[2])[len(self.id) :]
            if note != _note(text, self, signature):
                return False
            Ed25519PublicKey.from_public_bytes(self.raw).verify(signature, text.encode())
        except InvalidSignature, ValueError:
            return False
        return True


class Signer:
    def __init__(self, name: str, seed: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public_key = PublicKey(name, self._key.public_key().public_bytes_raw())

    def sign(self, text: str) -> str:
        return _note(text, self.public_key, self._key.sign(text.encode()))


class Checkpoint(NamedTuple):
    origin: str
    size: int
    root: bytes

    @classmethod
    def parse(cls, note: str) -> Self:
        """Raises `ValueError`. It does not check the signature."""
        origin, size, root = text_of(note).splitlines()
        return cls(origin, int(size), b64decode(root, validate=True))

    def __str__(self) -> str:
        return f"{self.origin}\n{self.size}\n{encode(self.root)}\n"


def text_of(note: str) -> str:
    return note.rpartition("\n\n")[0] + "\n"


def encode(data: bytes) -> str:
    return b64encode(data).decode()


def _note(text: str, key: PublicKey, signature: bytes) -> str:
    return f"{text}\n\u2014 {key.name} {encode(key.id + signature)}\n"
