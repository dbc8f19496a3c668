import stat

import pytest
from django.db import connection

from audit.ledger import streams
from audit.ledger.models import ErasedStream, Event, Leaf
from tests.scripted.forging import FORGERIES


@pytest.fixture
def unguarded(home):
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DROP FUNCTION ledger_refuse CASCADE")
            return
        cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        for (name,) in cursor.fetchall():
            cursor.execute(f"DROP TRIGGER {name}")


def places(outcome):
    assert outcome.code == 1
    return {(problem["where"], problem["sequence"]) for problem in outcome.json["problems"]}


@pytest.mark.parametrize("forge", FORGERIES)
def test_a_forgery_in_the_database_is_caught_and_located(ask, cli, unguarded, forge):
    stream = f"run/{ask()['id']}"
    assert cli("verify").code == 0
    forged, place = forge(streams.read(stream))
    Event.objects.filter(stream=stream).delete()
    Event.objects.bulk_create(Event(**entry._asdict()) for entry in forged)

    found = places(cli("verify", "--json"))

    assert (stream, place or len(forged)) in found
    assert {where for where, _ in found} == {stream}


def test_a_replaced_frame_is_located_at_the_event_that_brought_it(ask, cli, home, events):
    run = ask()
    frame = run["answer"]["citations"][0]["frames"][0]
    next(home.rglob(frame)).write_bytes(b"another picture")
    ErasedStream.objects.create(stream=f"run/{run['id']}")  # That is no excuse.

    [(_, sequence)] = places(cli("verify", "--json"))

    assert events(run)[sequence - 1]["type"] == "evidence.gathered"
    assert cli("export", run["id"], "--out", home / "run.zip").code == 2


def test_marking_a_stream_as_erased_is_no_erasure(ask, cli):
    stream = f"run/{ask()['id']}"
    ErasedStream.objects.create(stream=stream)
    Event.objects.filter(stream=stream).update(body=None, salt=None)

    assert (stream, 1) in places(cli("verify", "--json"))


@pytest.mark.parametrize("doomed", [0, 1])
def test_a_run_deleted_along_with_its_leaf_is_caught(ask, cli, unguarded, doomed):
    stream = f"run/{[ask(), ask()][doomed]['id']}"
    Event.objects.filter(stream=stream).delete()
    Leaf.objects.filter(stream=stream).delete()

    assert ("log", None) in places(cli("verify", "--json"))


@pytest.mark.parametrize("kept", ["checkpoint", "receipt"])
def test_history_rewritten_with_the_key_is_caught_by_what_was_kept_elsewhere(
    ask, cli, home, unguarded, tmp_path, kept
):
    run = ask()
    elsewhere = tmp_path / "kept.txt"
    elsewhere.write_text(cli(kept, *([run["id"]] if kept == "receipt" else [])).out, newline="\r\n")
    assert cli("verify", "--checkpoint", elsewhere).code == 0
    Event.objects.filter(stream=f"run/{run['id']}").delete()
    Leaf.objects.filter(stream=f"run/{run['id']}").delete()
    (home / "checkpoint.txt").unlink()
    ask()

    assert cli("verify").code == 0
    assert places(cli("verify", "--checkpoint", elsewhere, "--json")) == {("log", None)}


def test_the_key_is_private_and_rotating_it_orphans_nothing(ask, cli, home, tmp_path):
    run, old_bundle, new_bundle = ask(), tmp_path / "old.zip", tmp_path / "new.zip"
    cli("export", run["id"], "--out", old_bundle)
    old = cli("key", "--json").json["public_key"]
    (tmp_path / "kept.txt").write_text(cli("checkpoint").out)

    new = cli("key", "--rotate", "--json").json

    assert stat.S_IMODE((home / "keys/signing.key").stat().st_mode) == 0o600
    assert new["retired"] == [old]
    assert cli("receipt", run["id"]).json["public_key"] == old
    cli("export", run["id"], "--out", new_bundle)
    assert cli("verify", old_bundle, "--key", old).code == 0
    assert cli("verify", new_bundle, "--key", new["public_key"]).code == 0
    assert cli("verify", new_bundle, "--key", old).code == 1
    assert cli("verify").code == 0
    both = ("--key", old, "--key", new["public_key"])
    assert cli("verify", "--checkpoint", tmp_path / "kept.txt", *both).code == 0
