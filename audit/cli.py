"""The entry point of `videoseek` and of `manage.py`."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

import django
from django.core.management import execute_from_command_line, find_commands

from audit import management


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "audit.settings"
    atexit.register(_skip_last_collection)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has every character.
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        _list_commands()
    elif arguments == ["--version"]:
        from importlib.metadata import version

        print(version("videoseek-audit"))
    else:
        execute_from_command_line(["videoseek", *arguments])


def _skip_last_collection() -> None:
    """It takes a fifth of a short command. Without it, torch's extensions report leaks."""
    if "torch" not in sys.modules:
        gc.freeze()


def _list_commands() -> None:
    django.setup()
    print("Usage: videoseek COMMAND [--help] [--json]\n")
    for name in sorted(find_commands(str(Path(management.__file__).parent))):
        command = import_module(f"{management.__name__}.commands.{name}").Command
        print(f"  {name:<11} {command.help}")
