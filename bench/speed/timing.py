"""Runs commands, and measures them with all their children."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile


@dataclass(frozen=True)
class Cost:
    seconds: float = 0
    cpu_seconds: float = 0
    # Of the largest process.
    mebibytes: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds,
            self.cpu_seconds + other.cpu_seconds,
            max(self.mebibytes, other.mebibytes),
        )


def run(command: list[str], folder: Path, highest_status: int = 0) -> Cost:
    """A command that fails ends the benchmark, since its time would mislead."""
    with TemporaryFile("w+", errors="replace") as log:
        start = time.monotonic()
        with subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as child:
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.monotonic() - start
        if not 0 <= child.returncode <= highest_status:
            log.seek(0)
            raise SystemExit(f"{command[0]} failed:\n{log.read()[-2000:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_all(
    commands: list[tuple[list[str], Path]], jobs: int
) -> tuple[Cost, list[Cost]]:
    """The cost of all together, and of each."""
    start = time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        each = list(pool.map(lambda pair: run(*pair), commands))
    total = sum(each, Cost())
    return Cost(time.monotonic() - start, total.cpu_seconds, total.mebibytes), each
