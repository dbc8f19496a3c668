"""Keeping one worker process alive for exactly as long as this one lives."""

import logging
import os
import subprocess
import sys
import threading
import time
from typing import NoReturn

logger = logging.getLogger(__name__)

_SECONDS_BEFORE_RESTART = 1


def supervise_worker() -> None:
    def keep_alive() -> NoReturn:
        while True:
            command = [sys.executable, "-m", "audit", "worker", "--supervised"]
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
                logger.info("worker started", extra={"pid": worker.pid})
                logger.error("worker died", extra={"code": worker.wait()})
            time.sleep(_SECONDS_BEFORE_RESTART)

    threading.Thread(target=keep_alive, daemon=True).start()


def end_with_supervisor() -> None:
    """Its end of the pipe closes however it ends, SIGKILL included."""

    def watch() -> NoReturn:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
