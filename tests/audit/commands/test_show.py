import shutil

from audit.runs.models import Run


def test_show_needs_nothing_but_the_events(ask, cli, home, subtitles):
    run = ask("--subtitles", subtitles)
    shutil.rmtree(home / "files")
    Run.objects.update(state="failed", question="", tokens=0, answer="")

    assert cli("show", run["id"][:6], "--json").json == run
    assert "[1.1] focus" in cli("show", run["id"]).out


def test_an_unknown_run_is_bad_input(cli):
    outcome = cli("show", "0123")

    assert (outcome.code, "no run" in outcome.err) == (2, True)


def test_runs_are_listed_newest_first_and_can_be_searched(ask, cli):
    first, second = ask(question="Any sign?"), ask(question="Which colour?")

    assert [row["id"] for row in cli("runs", "--json").json] == [second["id"], first["id"]]
    assert [row["id"] for row in cli("runs", "--search", "ANY", "--json").json] == [first["id"]]
    assert first["id"] in cli("runs").out


def test_probe_gives_the_length_size_and_cues(cli, story, subtitles):
    found = cli("probe", story, "--subtitles", subtitles, "--json").json

    assert (found["duration"], found["width"], found["height"]) == (60, 320, 180)
    assert found["cues"][3] == {
        "start": 41,
        "end": 43,
        "text": "Please read the sign.",
        "speaker": None,
    }
