"""The production server: one process with many threads, since streams mostly wait."""

import os
from collections.abc import Callable
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from audit.logs import log_as_json
from audit.web.watching import MOST_WAITERS


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str, when_ready: Callable[[], None]) -> None:
        self._options = {
            "bind": address,
            "worker_class": "gthread",
            "threads": MOST_WAITERS + 56,
            "graceful_timeout": 2,
            "loglevel": "warning",
            "control_socket_disable": True,
            "post_worker_init": lambda worker: when_ready(),
            # Open streams would keep the process, and with it the port, long after its end.
            "worker_exit": lambda server, worker: worker.pid == os.getpid() and os._exit(0),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)

    def load(self) -> Any:
        application = get_wsgi_application()
        log_as_json()
        get_resolver().check()  # Imports the views now, so that no request waits for that.
        return application

    def run(self) -> None:
        # A connection must not cross the fork.
        for connection in connections.all():
            connection.close()
            getattr(connection, "close_pool", lambda: None)()
        super().run()
