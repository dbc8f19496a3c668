"""What the benchmarks of the service share: a fresh store, scripted runs, and targets."""

import os
import statistics
import time

import django


def start_django(home, database_url=""):
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "audit.settings",
        "VIDEOSEEK_HOME": str(home),
        "DATABASE_URL": database_url,
    }
    django.setup()
    from audit.accounts.callers import terminal_caller
    from audit.home import set_up

    set_up()
    return terminal_caller()


def scripted_run(caller, video, server, speech=None):
    from audit.runs.asking import Terms, ask
    from audit.runs.execution import execute
    from videoseek.models.casting import ModelChoice

    os.environ["OPENAI_BASE_URL"] = server.url
    terms = Terms.of(models=ModelChoice(model="openai:scripted"))
    run = ask(caller, video, "What does the sign look like?", terms=terms, speech=speech)
    execute(run)
    run.refresh_from_db()
    assert run.state == "finished"
    return run


def seconds_of(work, times):
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        taken.append(time.perf_counter() - began)
    return taken


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


def report(name, measured, target, is_met):
    print(f"{'met   ' if is_met else 'MISSED'} {name}: {measured} (target: {target})", flush=True)
    return is_met
