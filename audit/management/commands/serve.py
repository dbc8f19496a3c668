import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from audit import home
from audit.accounts.members import set_up_link
from audit.generated_secrets import generated_secret
from audit.terminal import command
from videoseek.errors import BadInputError


class Command(command.Command):
    help = "Serve the dashboard and the API, with a worker unless a broker is set."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N")
        parser.add_argument("--host", default="127.0.0.1", help="this machine only by default")
        parser.add_argument("--no-worker", action="store_true", help="leave runs to `worker`")

    def run(self, **options: Any) -> command.Result:
        from audit.web.server import Server
        from audit.work.supervising import supervise_worker

        host, port = options["host"], _free(options["host"], options["port"])
        home.set_up()
        generated_secret("metrics")
        url, link = settings.PUBLIC_URL or f"http://127.0.0.1:{port}", set_up_link()

        def when_ready() -> None:
            if not (settings.BROKER_URL or options["no_worker"]):
                supervise_worker()
            self.out.say(f"Serving at {url} (API: {url}/api/v1/docs). Stop with Ctrl-C.")
            if link:
                self.out.say(f"Create the administrator, once: {url}{link}")
            self.give({"url": url, "set_up": link and url + link})

        Server(f"{host}:{port}", when_ready).run()
        return command.Result(None)


def _free(host: str, port: int) -> int:
    try:
        with socket.create_server((host, port)) as listener:
            return int(listener.getsockname()[1])
    except (OSError, OverflowError) as error:
        raise BadInputError(
            f"{host}:{port} cannot be used ({error}); choose another with --port."
        ) from None
