"""Proof, for someone outside, that a stream had this head when the log was signed."""

from base64 import b64decode

from audit.ledger import merkle
from audit.ledger.format import VERSION, Head
from audit.ledger.notes import Checkpoint, PublicKey
from videoseek.frozen import Frozen


class Receipt(Frozen):
    version: int = VERSION
    stream: str
    sequence: int
    hash: str
    index: int
    """Of the head's leaf in the log."""
    proof: tuple[str, ...]
    checkpoint: str
    public_key: str
    """The key that claims to have signed. Trust it only if you have it from elsewhere too."""

    @property
    def head(self) -> Head:
        return Head(self.stream, self.sequence, self.hash)

    def fault(self) -> str | None:
        if not PublicKey.parse(self.public_key).signed(self.checkpoint):
            return "The checkpoint's signature is wrong."
        checkpoint = Checkpoint.parse(self.checkpoint)
        leaf, proof = merkle.leaf_hash(self.head.as_leaf()), [b64decode(h) for h in self.proof]
        if not merkle.proves_inclusion(leaf, self.index, checkpoint.size, proof, checkpoint.root):
            return "The head is not in the signed log."
        return None
