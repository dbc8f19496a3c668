"""What the first release stored opens, verifies and replays in every later one."""

import shutil
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection

from audit.runs.models import Run

SAMPLE = Path("fixtures/format_1")

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def stored(home, cli):
    connection.close()
    shutil.rmtree(home)
    shutil.unpack_archive(SAMPLE / "store.zip", home)
    return [row for row in cli("runs", "--json").json if not row["erased"]]


def test_every_run_opens_and_replays(stored, cli):
    assert sorted(row["state"] for row in stored) == ["failed", *["finished"] * 4]
    for row in stored:
        assert cli("show", row["id"], "--json").json["state"] == row["state"]
        assert cli("replay", row["id"]).out.startswith("identical")


def test_the_store_verifies_and_its_lists_can_be_made_again(stored, cli):
    assert cli("verify").code == cli("rebuild").code == 0
    assert [row for row in cli("runs", "--json").json if not row["erased"]] == stored
    assert Run.objects.filter(held=True, review="rejected", cause__gt="").count() == 1
    assert (
        cli("checklist", "policy", "--json").json["results"][0]["signed_off"]["actor"] == "sample"
    )


def test_the_bundle_verifies_against_its_key_and_its_video(stored, cli, home):
    key, [video] = (home / "keys/public.txt").read_text().split()[0], home.glob("files/*/video")

    assert cli("verify", SAMPLE / "bundle.zip", "--key", key, "--video", video).code == 0


def test_the_migrations_describe_the_models_as_they_are(home):
    call_command("makemigrations", "--check", "--dry-run")
