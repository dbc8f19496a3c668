"""The examples in the docs run as they stand, with a scripted model as the profile `openai`."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.deployment import Deployment
from tests.servers import program

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def folder(tmp_path, story, subtitles):
    shutil.copy(story, tmp_path / "talk.mp4")
    shutil.copy(subtitles, tmp_path / "talk.srt")
    (tmp_path / "policy.csv").write_text("question,expected\nIs a sign shown?,no\n")
    return tmp_path


@pytest.mark.parametrize("name", ["operators", "models", "checklists", "deployment"])
def test_the_commands_on_a_page_succeed(name, cli, ask, server, profiles, folder, monkeypatch):
    profiles(openai=(server, {}))
    run = ask("--model", "openai")["id"]
    lines = "".join(blocks(ROOT / f"docs/{name}.md", "sh")).splitlines()
    monkeypatch.chdir(folder)

    outcomes = {line: cli(*shlex.split(line.replace("RUN", run))[1:]) for line in lines}

    assert {line: outcome.err for line, outcome in outcomes.items() if outcome.code} == {}
    assert outcomes


def test_the_api_example_goes_from_upload_to_bundle(server, folder):
    [script] = blocks(ROOT / "docs/api.md", "bash")
    for needed in ("curl", "jq"):
        program(needed)
    with Deployment(folder / "home", server.url) as service:
        profiles = service.home / "profiles.toml"
        profiles.write_text(profiles.read_text().replace("[scripted]", "[openai]"))
        key = service.command("apikey", "create", "reports", "--monthly-usd", 200)["secret"]
        service.serve()
        environment = os.environ | {"KEY": key, "API": f"{service.url}/api/v1"}

        subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=environment, check=True
        )

        assert service.command("verify", folder / "run.zip")["ok"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())

    assert [link for link in links if not (page.parent / link).exists()] == []
