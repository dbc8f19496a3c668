"""Prints the median seconds of a DBOS step with a 1 kB result. Runs in the peer's interpreter."""

import statistics
import sys
import time

from dbos import DBOS

DBOS(config={"name": "peer", "system_database_url": sys.argv[1], "log_level": "ERROR"})


@DBOS.step()
def step():
    return "x" * 1000


@DBOS.workflow()
def steps(count):
    seconds = []
    for _ in range(count):
        began = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


DBOS.launch()
print(steps(int(sys.argv[2])))
DBOS.destroy()
