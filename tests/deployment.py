"""The service as real processes, for tests and benchmarks."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import httpx2

from tests.servers import free_port, is_listening, wait_until


class Deployment:
    def __init__(self, home, model_url, **environment):
        home.mkdir(exist_ok=True)
        (home / "profiles.toml").write_text(
            f'[scripted]\napi = "chat"\nmodel = "m"\nbase_url = "{model_url}"\nvision = true\n'
            "prices = { input = 1, output = 1 }\n"
        )
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"VIDEOSEEK_HOME": str(home)} | environment
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self._processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def command(self, *arguments):
        command = [sys.executable, "manage.py", *map(str, arguments), "--json"]
        return json.loads(
            subprocess.run(command, env=self.environment, stdout=subprocess.PIPE).stdout
        )

    def start(self, *arguments):
        with (self.home.parent / "service.log").open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "manage.py", *map(str, arguments)],
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.append(process)
        return process

    def serve(self, *options):
        wait_until(lambda: not self._is_port_taken())
        process = self.start("serve", "--port", self.port, *options)
        wait_until(self._is_port_taken)
        httpx2.get(f"{self.url}/healthz", timeout=60).raise_for_status()
        return process

    @property
    def log(self):
        return (self.home.parent / "service.log").read_text()

    def client(self, *options):
        rate = ("--requests-per-minute", 1_000_000)
        secret = self.command("apikey", "create", "test", *rate, *options)["secret"]
        return httpx2.Client(
            base_url=f"{self.url}/api/v1",
            headers={"Authorization": f"Bearer {secret}"},
            timeout=120,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
        )

    def _is_port_taken(self):
        with suppress(OSError):
            return is_listening(self.port)
        return False


def upload(client, path):
    with path.open("rb") as file:
        return client.post("/videos", files={"file": file}).raise_for_status().json()["id"]
