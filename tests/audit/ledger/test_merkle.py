import json
from base64 import b64decode
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.ledger import log, merkle, streams
from audit.ledger.format import Body
from audit.ledger.models import Leaf
from audit.ledger.notes import Checkpoint

VECTORS = Path("../shared/vectors")
needs_vectors = pytest.mark.skipif(not VECTORS.exists(), reason="no published vectors at hand")


def root(leaves):
    """Straight from the definition."""
    if len(leaves) == 1:
        return leaves[0]
    split = max(2**power for power in range(len(leaves)) if 2**power < len(leaves))
    return merkle.node_hash(root(leaves[:split]), root(leaves[split:]))


def cases(name):
    for line in (VECTORS / name).read_text().splitlines():
        case = json.loads(line)
        yield case, [b64decode(value) for value in case["proof"] or []]


@needs_vectors
def test_inclusion_proofs_agree_with_the_published_vectors():
    for case, proof in cases("rfc6962-inclusion.jsonl"):
        leaf, top = b64decode(case["leafHash"] or ""), b64decode(case["root"] or "")
        holds = merkle.proves_inclusion(leaf, case["leafIdx"], case["treeSize"], proof, top)
        assert holds != case["wantErr"], case


@needs_vectors
def test_consistency_proofs_agree_with_the_published_vectors():
    for case, proof in cases("rfc6962-consistency.jsonl"):
        roots = b64decode(case["root1"] or ""), b64decode(case["root2"] or "")
        holds = merkle.proves_consistency(case["size1"], case["size2"], proof, *roots)
        assert holds != case["wantErr"], case


@settings(derandomize=True, database=None)
@given(st.integers(1, 70), st.data())
def test_a_proof_holds_for_its_own_leaf_and_tree_alone(size, data):
    leaves = [merkle.leaf_hash(bytes([number])) for number in range(size)]
    index, wrong = data.draw(st.integers(0, size - 1)), merkle.leaf_hash(b"wrong")
    included = [root(leaves[a:b]) for a, b in merkle.inclusion_path(index, size)]
    grown = [root(leaves[a:b]) for a, b in merkle.consistency_path(index + 1, size)]

    assert merkle.proves_inclusion(leaves[index], index, size, included, root(leaves))
    assert not merkle.proves_inclusion(wrong, index, size, included, root(leaves))
    assert merkle.proves_consistency(
        index + 1, size, grown, root(leaves[: index + 1]), root(leaves)
    )
    assert not merkle.proves_consistency(index + 1, size, grown, wrong, root(leaves))


def test_the_stored_log_signs_true_roots_and_proves_its_own_growth(home):
    entries = [streams.record(f"video/{n}", Body("p", "a", {"type": "note"})) for n in range(13)]

    leaves = [merkle.leaf_hash(entry.head.as_leaf()) for entry in entries]
    roots = [Checkpoint.parse(leaf.checkpoint).root for leaf in Leaf.objects.order_by("index")]
    assert roots == [root(leaves[:size]) for size in range(1, 14)]
    for size, entry in enumerate(entries, 1):
        proof = [b64decode(value) for value in log.consistency_proof(size, 13)]
        assert merkle.proves_consistency(size, 13, proof, roots[size - 1], roots[-1])
        assert log.receipt_for(entry.stream).fault() is None
