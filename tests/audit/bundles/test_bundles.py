import json
import os
import subprocess
import sys
from base64 import b64decode
from hashlib import sha256
from zipfile import ZipFile

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.bundles import layout
from audit.bundles.verification import verify_bundle
from tests.scripted.footage import write_story
from tests.scripted.forging import FORGERIES
from tests.scripted.server import FOCUS, answer
from videoseek.world import World

pytestmark = pytest.mark.slow

MARKUP = '<script>alert("x")</script>'


@pytest.fixture
def bundle(ask, cli, tmp_path, subtitles):
    run = ask("--subtitles", subtitles, question=MARKUP, script=[[FOCUS], [answer(MARKUP)]])
    assert cli("export", run["id"], "--out", tmp_path / "run.zip").code == 0
    return tmp_path / "run.zip"


def files_of(path):
    with ZipFile(path) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


def rezip(path, files):
    with ZipFile(path, "w") as bundle:
        for name, data in files.items():
            bundle.writestr(name, data)
    return path


def test_a_bundle_verifies_with_no_database_and_says_whether_the_signer_is_known(
    bundle, cli, tmp_path
):
    nowhere = os.environ | {"VIDEOSEEK_HOME": str(tmp_path / "none")}
    command = [sys.executable, "manage.py", "verify", bundle]

    alone = subprocess.run(command, env=nowhere, capture_output=True, text=True, check=True)

    assert alone.stdout.startswith("consistent, signer unverified")
    assert not (tmp_path / "none").exists()
    assert cli("verify", bundle, "--key", cli("key").out).out.startswith("verified")
    assert cli("verify", bundle, "--key", "").code == 2


@pytest.mark.parametrize("forge", FORGERIES)
def test_a_forgery_in_a_bundle_is_caught_and_located(bundle, forge):
    files = files_of(bundle)
    entries = [layout.read_line(line) for line in files[layout.EVENTS].splitlines()]
    forged, place = forge(entries)
    rezip(bundle, files | {layout.EVENTS: b"".join(map(layout.write_line, forged))})

    found = {(problem.where, problem.sequence) for problem in verify_bundle(bundle).problems}

    assert (entries[0].stream, place or len(entries)) in found


@pytest.mark.parametrize("prefix", ["report.html", "frames/", "content/", "extra.html"])
def test_a_file_replaced_or_added_is_named(bundle, prefix):
    files = files_of(bundle)
    name = next((name for name in files if name.startswith(prefix)), prefix)

    problems = verify_bundle(rezip(bundle, files | {name: b"forged"})).problems

    assert name in {problem.where for problem in problems}


def test_no_change_of_one_byte_in_any_file_passes(bundle, tmp_path):
    files = files_of(bundle)
    signed_parts = [layout.MANIFEST, layout.RECEIPT, layout.EVENTS]
    assert verify_bundle(rezip(tmp_path / "same.zip", files)).problems == []

    @settings(derandomize=True, database=None, deadline=None, max_examples=200)
    @given(
        st.sampled_from(signed_parts * 8 + sorted(files)), st.floats(0, 0.9999), st.integers(1, 255)
    )
    def changed_bundle_fails(name, place, flip):
        data = bytearray(files[name])
        data[-1 - int(place * len(data))] ^= flip
        assert verify_bundle(rezip(tmp_path / "changed.zip", files | {name: bytes(data)})).problems

    changed_bundle_fails()


def test_a_file_that_is_no_zip_fails(cli, story):
    assert cli("verify", story).code == 1


def test_the_video_confirms_its_hash_and_the_cited_frames(bundle, cli, story, tmp_path):
    other = write_story(tmp_path / "other.mp4", sign=(10, 14))

    assert "cited frames match" in cli("verify", bundle, "--video", story).out
    assert "not the video" in cli("verify", bundle, "--video", other).out


def test_a_frame_cited_under_a_wrong_time_fails_against_the_video(
    ask, cli, story, tmp_path, monkeypatch
):
    keep = World.keep
    monkeypatch.setattr(World, "keep", lambda *given: keep(*given).but(time=given[1].time - 30))
    run = ask(script=[[FOCUS], [answer(citations=[{"kind": "frame", "start": 10, "end": 13}])]])
    cli("export", run["id"], "--out", tmp_path / "run.zip")

    assert (
        "not the video's frame at 10.0 s"
        in cli("verify", tmp_path / "run.zip", "--video", story).out
    )


def test_the_report_stands_alone_and_markup_in_it_stays_text(bundle, story):
    report = files_of(bundle)[layout.REPORT].decode()

    assert "<script" not in report
    assert "&lt;script&gt;" in report
    assert report.count('src="data:image/jpeg') == report.count("src=") == 4
    for fact in [sha256(story.read_bytes()).hexdigest(), "openai:scripted", "I will use focus."]:
        assert fact in report


def test_the_documented_format_is_enough_to_write_another_verifier(bundle, cli):
    files = files_of(bundle)
    key = Ed25519PublicKey.from_public_bytes(b64decode(cli("key").out.split("+", 2)[2])[1:])

    def opened(note):
        text, _, signature = note.rpartition("\n\n")
        key.verify(b64decode(signature.split()[2])[4:], f"{text}\n".encode())
        return text.split("\n")

    listed = dict(line.split("  ")[::-1] for line in opened(files.pop("manifest.txt").decode())[1:])
    assert listed == {name: sha256(data).hexdigest() for name, data in files.items()}
    previous = "0" * 64
    for event in map(json.loads, files["events.jsonl"].splitlines()):
        salted = bytes.fromhex(event["salt"]) + rfc8785.dumps(event["body"])
        assert (event["header"]["previous"], event["header"]["body"]) == (
            previous,
            sha256(salted).hexdigest(),
        )
        previous = sha256(rfc8785.dumps(event["header"])).hexdigest()
    receipt = json.loads(files["receipt.json"])
    head = {"stream": receipt["stream"], "sequence": receipt["sequence"], "hash": previous}
    node = sha256(b"\0" + rfc8785.dumps(head)).digest()
    for sibling in receipt["proof"]:
        node = sha256(b"\1" + b64decode(sibling) + node).digest()
    assert b64decode(opened(receipt["checkpoint"])[2]) == node
