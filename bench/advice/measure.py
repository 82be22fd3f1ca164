"""Builds both sides of each case with Timer.cu, and runs them on the GPU."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import SIDES, Case, inside, load_cases

WRAPPED = "srand cudaMalloc cudaMallocManaged cudaFree __cudaGetKernel __cudaLaunchKernel"
SECONDS = 60
PASSES = 2


def build(case: Case, root: Path, timer: Path, arch: str) -> None:
    flags = [
        f"-I{inside(root, flag[2:])}" if flag.startswith("-I") else flag for flag in case.flags
    ]
    wraps = [f"-Xlinker=--wrap={name}" for name in WRAPPED.split()]
    source = inside(root, case.program)
    subprocess.run(
        ["nvcc", "-O2", "-w", f"-arch={arch}", *flags, *wraps, source, timer, "-o", root / "run"],
        capture_output=True,
        check=False,
    )


def run(case: Case, root: Path, lock: Path) -> list[str]:
    """The status, the milliseconds and the two digests; empty if there are none."""
    environment = os.environ | case.environment[root.name] | {"ADVICE_LOCK": str(lock)}
    try:
        output = subprocess.run(
            [root / "run", *case.arguments],
            env=environment,
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    found = re.search(rb"^advice: (.*)$", output, re.MULTILINE)
    return found[1].decode().split() if found else []


def measure(folder: Path, times: Path, arch: str) -> None:
    folder = folder.resolve()
    cases, timer = load_cases(folder), folder / "timer.o"
    subprocess.run(
        ["nvcc", "-O2", "-c", Path(__file__).with_name("Timer.cu"), "-o", timer], check=True
    )
    sides = [(name, side) for name in cases for side in SIDES]
    results: dict[str, dict[str, list[list[str]]]] = {name: {} for name in cases}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda at: build(cases[at[0]], folder / at[0] / at[1], timer, arch), sides))
        for _ in range(PASSES):
            ran = pool.map(
                lambda at: run(cases[at[0]], folder / at[0] / at[1], folder / "lock"), sides
            )
            finished = [(at, result) for at, result in zip(sides, ran, strict=True) if result]
            for (name, side), result in finished:
                results[name].setdefault(side, []).append(result)
            sides = [at for at, _ in finished]
            times.write_text(json.dumps(results))
