"""The Merkle tree of RFC 6962: roots, and proofs of inclusion and consistency."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

Range = tuple[int, int]
"""Leaves from the first up to, but not including, the second."""

HASH_SIZE = 32


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\0" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def full_subtrees(start: int, end: int) -> Iterator[Range]:
    """The power-of-two ranges that make up a subtree, largest first."""
    while start < end:
        size = 1 << (end - start).bit_length() - 1
        yield start, start + size
        start += size


def root_of(peaks: Sequence[bytes]) -> bytes:
    """The root over the hashes of `full_subtrees`."""
    root = peaks[-1]
    for peak in reversed(peaks[:-1]):
        root = node_hash(peak, root)
    return root


def grow(peaks: list[bytes], size: int, leaf: bytes) -> list[bytes]:
    """Add a leaf to the peaks of `size` leaves; returns each full subtree's root ending at it."""
    completed = [leaf]
    while size & 1:
        completed.append(node_hash(peaks.pop(), completed[-1]))
        size >>= 1
    peaks.append(completed[-1])
    return completed


def inclusion_path(index: int, size: int) -> list[Range]:
    """The subtrees whose roots prove a leaf, from its sibling upwards."""
    return _descend(index + 1, size, to_leaf=True)[1]


def consistency_path(old_size: int, size: int) -> list[Range]:
    shared, siblings = _descend(old_size, size, to_leaf=False)
    # The verifier has the old root already.
    return siblings if shared[0] == 0 else [shared, *siblings]


def proves_inclusion(
    leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes
) -> bool:
    if not (0 <= index < size and _are_hashes(leaf, *proof)):
        return False
    path = inclusion_path(index, size)
    if len(path) != len(proof):
        return False
    for (start, _), sibling in zip(path, proof, strict=True):
        leaf = node_hash(leaf, sibling) if start > index else node_hash(sibling, leaf)
    return leaf == root


def proves_consistency(
    old_size: int, size: int, proof: Sequence[bytes], old_root: bytes, root: bytes
) -> bool:
    if not (0 < old_size <= size and _are_hashes(*proof)):
        return False
    shared, siblings = _descend(old_size, size, to_leaf=False)
    hashes = [old_root, *proof] if shared[0] == 0 else proof
    if len(hashes) != len(siblings) + 1:
        return False
    old = new = hashes[0]
    for (start, _), sibling in zip(siblings, hashes[1:], strict=True):
        if start >= old_size:
            new = node_hash(new, sibling)
        else:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
    return (old, new) == (old_root, root)


def _descend(edge: int, size: int, to_leaf: bool) -> tuple[Range, list[Range]]:
    """The subtree that ends at `edge`, and the siblings on the way to it, lowest first."""
    start, end = 0, size
    siblings: list[Range] = []
    while end - start > 1 if to_leaf else end != edge:
        middle = start + (1 << (end - start - 1).bit_length() - 1)
        if edge <= middle:
            siblings.append((middle, end))
            end = middle
        else:
            siblings.append((start, middle))
            start = middle
    return (start, end), siblings[::-1]


def _are_hashes(*values: bytes) -> bool:
    return all(len(value) == HASH_SIZE for value in values)
