import random
import shutil
import sqlite3

import pytest
from django.db import connection, transaction

from audit.ledger.erasing import flush_erased_pages
from audit.runs.models import KnownFile, Run, Video
from tests.scripted.server import FOCUS, answer, call

pytestmark = pytest.mark.slow

MARKER = "zebrafinch"


def files_with(marker, home):
    files = (path for path in home.rglob("*") if path.is_file())
    return [path.name for path in files if marker.encode() in path.read_bytes().lower()]


@pytest.fixture
def marked(ask, server, story, tmp_path):
    """Asks with the marker in the file's name, question, subtitles, observation and answer."""
    video = shutil.copy(story, tmp_path / f"{MARKER}.mp4")
    subtitles = tmp_path / "words.srt"
    subtitles.write_text(f"1\n00:00:40,000 --> 00:00:42,000\nThe {MARKER} sings.\n")
    server.note = lambda request, tile: f"A {MARKER}."
    script = [[FOCUS], [answer(f"A {MARKER}.")]]
    return lambda: ask("--subtitles", subtitles, video=video, question=f"{MARKER}?", script=script)


def test_erasing_a_run_takes_its_forks_and_leaves_another_run_whole(
    ask, cli, server, home, tmp_path
):
    kept = ask()
    server.note = lambda request, tile: MARKER
    doomed = ask(question=f"{MARKER}?", script=[[FOCUS, call("overview")], [answer()]])
    fork = cli("fork", doomed["id"], "--json").json

    outcome = cli("erase", doomed["id"], "--reason", "Asked to.", "--json")

    assert outcome.json["erased"] == [f"run/{doomed['id']}", f"run/{fork['id']}"]
    assert files_with(MARKER, home) == []
    assert "was erased" in cli("show", fork["id"]).err
    assert cli("verify").code == cli("replay", kept["id"]).code == 0
    assert cli("export", kept["id"], "--out", tmp_path / "kept.zip").code == 0


@pytest.mark.sqlite_only
def test_after_erasing_a_video_no_file_holds_its_words(marked, ask, cli, home, tmp_path):
    run = marked()
    cli("export", run["id"], "--out", tmp_path / "run.zip")
    # Another open connection keeps SQLite from removing its write-ahead log by itself.
    bystander = sqlite3.connect(home / "videoseek.sqlite3")
    bystander.execute("SELECT count(*) FROM ledger_event").fetchall()
    assert len(files_with(MARKER, home)) > 2

    assert cli("erase", "--video", tmp_path / f"{MARKER}.mp4").code == 0

    assert files_with(MARKER, home) == []
    assert [path for path in (home / "files").rglob("*") if path.is_file()] == []
    assert (tmp_path / f"{MARKER}.mp4").exists()
    assert not KnownFile.objects.exists()
    assert cli("verify").code == 0
    assert marked()["video"]["id"] != run["video"]["id"]
    bystander.close()


@pytest.mark.sqlite_only
def test_no_word_survives_in_pages_that_the_database_once_rearranged(home):
    chance = random.Random(1)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("CREATE TABLE growing (id integer PRIMARY KEY, question, answer)")
        for row in range(3000):
            question = MARKER * (row % 3 == 0) + "?" * chance.randrange(200)
            cursor.execute("INSERT INTO growing VALUES (%s, %s, '')", [row, question])
            grown = ["!" * chance.randrange(600), row - chance.randrange(20)]
            cursor.execute("UPDATE growing SET answer = %s WHERE id = %s", grown)
        cursor.execute("UPDATE growing SET question = '' WHERE id % 3 = 0")

    flush_erased_pages()

    assert files_with(MARKER, home) == []


@pytest.mark.sqlite_only
def test_an_erasure_that_a_reader_holds_up_says_so_and_can_be_completed(marked, cli, home):
    run = marked()
    reader = sqlite3.connect(home / "videoseek.sqlite3", isolation_level=None)
    reader.execute("BEGIN").execute("SELECT count(*) FROM ledger_event").fetchall()
    connection.cursor().execute("PRAGMA busy_timeout = 50")

    assert "erase again" in cli("erase", run["video"]["id"]).err
    reader.execute("COMMIT")
    assert cli("erase", run["video"]["id"]).code == 0
    assert files_with(MARKER, home) == []
    reader.close()


@pytest.mark.parametrize("held", ["run", "fork", "video"])
def test_a_hold_on_any_part_blocks_erasure_until_it_is_released(ask, cli, held):
    run = ask()
    fork = cli("fork", run["id"], "--json").json
    subject = {"run": run, "fork": fork, "video": run["video"]}[held]["id"]
    cli("hold", subject, "--reason", "Litigation.")

    assert "legal hold" in cli("erase", run["id"]).err
    assert "legal hold" in cli("erase", run["video"]["id"]).err
    assert not Run.objects.filter(erased=True).exists()
    cli("hold", subject, "--release", "--reason", "Settled.")
    assert cli("erase", run["video"]["id"]).code == cli("verify").code == 0


def test_a_retention_date_blocks_erasure_and_cannot_be_shortened(ask, cli):
    run = ask()
    cli("hold", run["id"], "--until", "2999-01-01", "--reason", "Rules.")

    assert cli("hold", run["id"], "--until", "2020-01-01", "--reason", "No.").code == 2
    assert "kept until 2999-01-01" in cli("erase", run["id"]).err


def test_the_minimum_retention_blocks_erasure(ask, cli, settings):
    settings.MIN_RETENTION_DAYS = 30

    assert "must be kept until" in cli("erase", ask()["id"]).err


def test_the_maximum_retention_erases_all_that_is_not_held(ask, cli, settings):
    held, expired = ask(), ask()
    cli("hold", held["id"], "--reason", "Litigation.")
    settings.MAX_RETENTION_DAYS = 1e-9

    erased = {row["id"]: row["erased"] for row in cli("runs", "--json").json}

    assert erased == {held["id"]: False, expired["id"]: True}
    cli("hold", held["id"], "--release", "--reason", "Settled.")
    cli("runs")
    assert Video.objects.get().erased


def test_rebuild_makes_the_lists_again_from_events(ask, cli):
    run = ask()
    cli("fork", run["id"])
    cli("hold", run["id"], "--reason", "Litigation.")
    listed = cli("runs", "--json").json
    Run.objects.update(parent=None)
    Run.objects.all().delete()
    Video.objects.all().delete()

    cli("rebuild")

    assert cli("runs", "--json").json == listed
    assert Run.objects.get(id=run["id"]).held
