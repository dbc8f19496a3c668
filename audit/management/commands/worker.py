from argparse import SUPPRESS, ArgumentParser
from typing import Any

from audit import home
from audit.logs import log_as_json
from audit.terminal import command


class Command(command.Command):
    help = "Execute queued runs; through Celery where CELERY_BROKER_URL is set."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def run(self, **options: Any) -> command.Result:
        from audit.work.supervising import end_with_supervisor
        from audit.work.worker import work

        if options["supervised"]:
            end_with_supervisor()
        home.set_up()
        log_as_json()
        work()
        return command.Result({"stopped": True})
