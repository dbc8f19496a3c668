"""One Merkle log of stream heads. It exposes a cut tail or a deleted stream, as a chain cannot."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from django.db import connection, transaction

from audit.errors import ConflictError
from audit.home import home
from audit.ledger import keys, merkle
from audit.ledger.format import Head
from audit.ledger.models import Leaf
from audit.ledger.notes import Checkpoint, encode
from audit.ledger.receipts import Receipt
from audit.storage import write_whole

_LOCK_NUMBER = 0x76696465


def lock() -> None:
    """Held until the transaction ends. On SQLite, every transaction is alone already.

    Take it before any row lock, so that two transactions never wait for each other.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK_NUMBER])


def add(head: Head) -> None:
    """Call it under `lock`, in the transaction that appended the head."""
    index = size()
    peaks = _full_subtree_roots(list(merkle.full_subtrees(0, index)))
    completed = merkle.grow(peaks, index, merkle.leaf_hash(head.as_leaf()))
    signer = keys.signer()
    note = signer.sign(str(Checkpoint(signer.public_key.name, index + 1, merkle.root_of(peaks))))
    Leaf.objects.create(
        index=index,
        stream=head.stream,
        sequence=head.sequence,
        head=head.hash,
        subtrees=b"".join(completed),
        checkpoint=note,
    )
    transaction.on_commit(partial(_keep_outside_database, note), robust=True)


def size() -> int:
    last = Leaf.objects.order_by("-index").values_list("index", flat=True).first()
    return 0 if last is None else last + 1


def latest_checkpoint() -> str | None:
    return Leaf.objects.order_by("-index").values_list("checkpoint", flat=True).first()


def kept_checkpoint() -> str | None:
    """The copy beside the database, which exposes a log that was cut along with its streams."""
    return _checkpoint_file().read_text("utf-8") if _checkpoint_file().exists() else None


def receipt_for(stream: str) -> Receipt:
    leaf = Leaf.objects.filter(stream=stream).order_by("-sequence").first()
    if leaf is None:
        raise ConflictError("There is no receipt before the run has ended; ask again then.")
    signers = [key for key in keys.public_keys() if key.signed(leaf.checkpoint)]
    return Receipt(
        stream=stream,
        sequence=leaf.sequence,
        hash=leaf.head,
        index=leaf.index,
        proof=_proof(merkle.inclusion_path(leaf.index, leaf.index + 1)),
        checkpoint=leaf.checkpoint,
        public_key=str(signers[0] if signers else keys.signer().public_key),
    )


def consistency_proof(old_size: int, new_size: int) -> tuple[str, ...]:
    return _proof(merkle.consistency_path(old_size, new_size))


def _proof(path: Sequence[merkle.Range]) -> tuple[str, ...]:
    peaks = (_full_subtree_roots(list(merkle.full_subtrees(*subtree))) for subtree in path)
    return tuple(encode(merkle.root_of(each)) for each in peaks)


def _full_subtree_roots(subtrees: Sequence[merkle.Range]) -> list[bytes]:
    last_leaves = Leaf.objects.filter(index__in=[end - 1 for _, end in subtrees])
    stored = dict(last_leaves.values_list("index", "subtrees"))
    places = [
        (end - 1, ((end - start).bit_length() - 1) * merkle.HASH_SIZE) for start, end in subtrees
    ]
    return [bytes(stored[index][at : at + merkle.HASH_SIZE]) for index, at in places]


def _keep_outside_database(note: str) -> None:
    # A kept checkpoint that the log no longer holds is evidence, and must not be overwritten.
    if kept := kept_checkpoint():
        index = Checkpoint.parse(kept).size - 1
        is_older = index < Checkpoint.parse(note).size
        if not (is_older and Leaf.objects.filter(index=index, checkpoint=kept).exists()):
            return
    write_whole(_checkpoint_file(), [note.encode()])


def _checkpoint_file() -> Path:
    return home() / "checkpoint.txt"
