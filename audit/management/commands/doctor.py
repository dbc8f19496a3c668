from argparse import ArgumentParser
from typing import Any

from audit.home import home
from audit.runs import catalogue
from audit.runs.outages import resume_profile
from audit.terminal import command
from videoseek.models.casting import resolve
from videoseek.models.local import is_installed
from videoseek.models.profiles import LOCAL


class Command(command.Command):
    help = "Try each model profile on a sealed test picture, and say what to change."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("profiles", nargs="*", metavar="P", help="all of them by default")
        parser.add_argument("--model", action="append", default=[], metavar="P", help="the same")

    def run(self, **options: Any) -> command.Result:
        from videoseek.doctor import Check, examine

        configured = catalogue.profiles()
        hosted = [name for name, profile in configured.items() if profile.is_hosted]
        everything = [*hosted, LOCAL.name] if is_installed() or not hosted else hosted
        names = [*options["profiles"], *options["model"]] or everything
        self.out.say(f"Profiles are read from {home() / 'profiles.toml'}", "dim")
        results = []
        for profile in [resolve(name, configured) for name in names]:
            if profile.is_hosted or is_installed():
                checks = examine(profile, self.log.progress)
            else:
                says = "The local models are missing; with Python 3.14, run pip install '.[local]'."
                checks = [Check(name="installed", ok=False, says=says)]
            if profile.is_hosted and all(check.ok for check in checks):
                resume_profile(self.caller, profile.name)
            self.out.say(profile.name, "bold")
            for check in checks:
                mark, style = ("ok", "") if check.ok else ("FAILED", "red")
                self.out.say(f"{check.name}: {mark}. {check.says}", style, indent=2)
            results.append(
                {"profile": profile.name, "ok": all(c.ok for c in checks), "checks": checks}
            )
        return command.Result({"profiles": results}, ok=all(result["ok"] for result in results))
