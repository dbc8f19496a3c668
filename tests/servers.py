"""Throwaway PostgreSQL, Redis and S3 servers on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from glob import glob
from pathlib import Path

import psycopg


class MissingProgramError(Exception):
    pass


def program(name):
    folders = [os.environ["PATH"], *sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True)]  # noqa: PTH207
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    raise MissingProgramError(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, psycopg.OperationalError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError(f"{condition} did not come about")


def is_listening(port):
    socket.create_connection(("127.0.0.1", port), 1).close()
    return True


class Server:
    user = None
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp())

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), user=self.user, cwd=self.folder, **quiet)
        wait_until(self.is_ready)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def is_ready(self):
        return is_listening(self.port)


class Postgres(Server):
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    stop_signal = signal.SIGQUIT

    def __init__(self):
        initdb = program("initdb")
        super().__init__()
        if self.user:
            shutil.chown(self.folder, self.user)
        command = [initdb, "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def command(self):
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres"), "-D", "data", *address, "-N", "300"]

    def url(self, database="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def new_database(self, template="template1"):
        name = f"test_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def is_ready(self):
        return self.execute("SELECT 1")

    def execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            return connection.execute(statement)


class Redis(Server):
    def command(self):
        address = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [program("redis-server"), *address, "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class S3(Server):
    """SeaweedFS."""

    def command(self):
        ports = {f"{part}.port": free_port() for part in ("master", "volume", "filer")}
        ports |= {f"{name}.grpc": free_port() for name in [*ports, "s3.port"]}
        ports |= {"s3.port": self.port, "s3.port.iceberg": 0}
        return [
            *(program("weed"), "server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-master.telemetry=false", "-master.raftHashicorp", "-master.volumeSizeLimitMB=64"),
            *("-volume.minFreeSpace=0", "-volume.max=100"),
            *(f"-{name}={port}" for name, port in ports.items()),
        ]

    def start(self):
        os.environ.update(AWS_ACCESS_KEY_ID="test", AWS_SECRET_ACCESS_KEY="test-secret")
        super().start()

    @property
    def environment(self):
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def client(self):
        import boto3

        url = self.environment["AWS_ENDPOINT_URL"]
        return boto3.client("s3", endpoint_url=url, region_name="us-east-1")

    def new_bucket(self):
        name = f"test-{secrets.token_hex(6)}"
        self.client().create_bucket(Bucket=name)
        return name
