"""The service as real processes, with faults that real machines have."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import httpx2
import pytest
import redis

from tests.deployment import Deployment, upload
from tests.servers import S3, Postgres, Redis, wait_until

# They choose their own database.
pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]


@pytest.fixture
def one_machine(tmp_path, server):
    with Deployment(tmp_path / "home", server.url, VIDEOSEEK_LEASE_SECONDS="4") as deployment:
        yield deployment


def ask_many(client, video, count):
    questions = [f"Question {number}?" for number in range(count)]
    runs = []
    for first in range(0, count, 50):
        body = {"video": video, "model": "scripted", "questions": questions[first : first + 50]}
        runs += client.post("/batches", json=body).raise_for_status().json()["runs"]
    return [run["id"] for run in runs]


def ended(client):
    rows = client.get("/runs?limit=200").json().get("items", [])
    return sum(row["state"] not in ("queued", "running") for row in rows)


def assert_each_ended_once_and_repeated_nothing(deployment, client, runs, server):
    wait_until(lambda: time.sleep(1) or ended(client) == len(runs), 600)
    sent = Counter(re.search(r"Question: (.*)", r.text)[1] for r in server.planner_requests)
    resumed = observer_calls = 0
    for run in runs:
        events = [row["body"] for row in client.get(f"/runs/{run}/events").json()["items"]]
        kinds = Counter(event["type"] for event in events)
        assert (kinds["run.finished"], events[-1].get("answer", {}).get("status")) == (
            1,
            "supported",
        ), events[-1]
        # One reply for each of the three steps, and no request without its attempt on the record.
        assert kinds["model.replied"] == 3
        roles = Counter(event["role"] for event in events if event["type"] == "model.called")
        assert sent[events[0]["spec"]["question"]] <= roles["planner"]
        observer_calls += roles["observer"]
        resumed += kinds["run.started"] > 1
    assert len(server.observer_requests) <= observer_calls
    assert resumed
    assert deployment.command("verify")["problems"] == []


def test_serve_killed_on_sqlite_loses_no_run(one_machine, server, story):
    server.intercept = lambda request: time.sleep(0.3)
    client, serving = one_machine.client(), one_machine.serve()
    runs = ask_many(client, upload(client, story), 200)

    for requests in (60, 300):
        wait_until(lambda requests=requests: len(server.received) > requests, 300)
        serving.kill()
        serving = one_machine.serve()

    assert_each_ended_once_and_repeated_nothing(one_machine, client, runs, server)
    assert "Question 1" not in one_machine.log


def test_two_workers_lose_no_run_to_kills_a_pause_an_empty_broker_or_a_restart(
    tmp_path, server, story
):
    server.intercept = lambda request: time.sleep(0.3)
    with Postgres() as postgres, Redis() as broker, S3() as s3:
        environment = s3.environment | {
            "DATABASE_URL": postgres.url(),
            "CELERY_BROKER_URL": broker.url,
            "VIDEOSEEK_S3_BUCKET": (bucket := s3.new_bucket()),
            "VIDEOSEEK_LEASE_SECONDS": "6",
        }
        with Deployment(tmp_path / "home", server.url, **environment) as deployment:
            client = deployment.client()
            deployment.serve()
            video = upload(client, story)
            runs = ask_many(client, video, 200)
            redis.from_url(broker.url).flushall()
            killed, paused = deployment.start("worker"), deployment.start("worker")

            wait_until(lambda: len(server.received) > 100, 300)
            killed.kill()
            paused.send_signal(signal.SIGSTOP)
            deployment.start("worker")
            time.sleep(9)
            paused.send_signal(signal.SIGCONT)
            wait_until(lambda: len(server.received) > 400, 300)
            postgres.stop()
            postgres.start()

            assert_each_ended_once_and_repeated_nothing(deployment, client, runs, server)
            assert not (tmp_path / "home/files").exists()
            assert s3.client().list_objects_v2(Bucket=bucket, Prefix=f"{video}/video")["KeyCount"]
            assert deployment.command("erase", video)["erased"][0] == f"video/{video}"
            assert (
                not s3.client()
                .list_objects_v2(Bucket=bucket, Prefix=f"{video}/content/")
                .get("Contents")
            )


def test_a_client_waits_or_streams_while_long_runs_fill_their_lane(one_machine, server, story):
    release = threading.Event()
    server.intercept = lambda request: (
        "Question: Question" in request.text and release.wait(90) and None
    )
    client = one_machine.client()
    one_machine.serve()
    video = upload(client, story)
    long_runs = ask_many(client, video, 140)

    body = {"video": video, "model": "scripted", "question": "Quick?", "mode": "fast", "wait": 60}
    assert client.post("/runs", json=body).json()["answer"]["status"] == "supported"

    with client.stream("GET", f"/runs/{long_runs[0]}/stream") as stream:
        lines = stream.iter_lines()
        assert "event: model.called" in lines
        release.set()
        assert "event: run.finished" in lines


def test_a_first_serve_is_safe_and_refuses_a_strangers_upload_unread(one_machine):
    one_machine.serve()

    for path in ("/api/v1/videos", "/sign-in"):
        with socket.create_connection(("127.0.0.1", one_machine.port), 10) as connection:
            head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 5000000000\r\n"
            connection.sendall(
                f"{head}Content-Type: multipart/form-data; boundary=b\r\n\r\n".encode()
            )
            assert connection.recv(12) == b"HTTP/1.1 401"
    assert httpx2.get(re.search(r"once: (\S+)", one_machine.log)[1]).status_code == 200
    assert (
        httpx2.get(f"{one_machine.url}/sign-in", headers={"Host": "other.test"}).status_code == 400
    )
    docs = httpx2.get(f"{one_machine.url}/api/v1/docs").text
    assets = re.findall(r'(?:src|href)="(/[^"]+)', docs)
    assert [httpx2.get(one_machine.url + asset).status_code for asset in assets] == [200] * 3
    lines = [json.loads(line) for line in one_machine.log.splitlines() if line.startswith("{")]
    assert {"route": "healthz", "status": 200}.items() <= next(
        x for x in lines if "route" in x
    ).items()


def test_schemathesis_finds_no_server_error(one_machine, story, tmp_path):
    client = one_machine.client("--role", "admin", "--profiles", "scripted")
    one_machine.serve()
    video = upload(client, story)
    body = {"video": video, "model": "scripted", "question": "What?", "wait": 60}
    run = client.post("/runs", json=body).json()["id"]
    # Real ids and no waiting, so that generated requests get past the look-up.
    known = {"run_id": run, "other_id": run, "video_id": video, "query.wait": 0, "body.wait": 0}
    known |= {"body.video": video, "body.model": "scripted"}
    lines = [f"{json.dumps(name)} = {json.dumps(value)}" for name, value in known.items()]
    (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))

    for selection in ("--exclude-path-regex", "--include-path-regex"):
        result = subprocess.run(
            [
                *(Path(sys.executable).with_name("st"), "run", f"{client.base_url}openapi.json"),
                *(
                    "-H",
                    f"Authorization: {client.headers['Authorization']}",
                    "--seed=1",
                    "-n",
                    "15",
                ),
                *("--checks=not_a_server_error", "--phases=fuzzing", selection, "erase|revoke"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout[-5000:]
