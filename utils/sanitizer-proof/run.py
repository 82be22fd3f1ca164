"""Builds each file with and without -G, and records which tools object to a case."""

import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLS = {
    "memcheck": ["--padding=8192", "--destroy-on-device-error=kernel"],
    "racecheck": [],
    "synccheck": [],
}
SECONDS_FOR_FILE = 40


def objections(program: Path, tool: str, names: list[str]) -> dict[str, str]:
    """A case that faults or hangs ends the process, so the next starts another."""
    found: dict[str, str] = {}
    first = 0
    while first < len(names):
        done = subprocess.run(
            ["timeout", "-s", "KILL", str(SECONDS_FOR_FILE), "compute-sanitizer"]
            + [f"--tool={tool}", "--print-limit=0", "--show-backtrace=no", *TOOLS[tool]]
            + ["--report-api-errors=no", str(program), str(first)],
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        started = re.findall(r"^started (\d+)", done.stdout, re.MULTILINE)
        if not started:
            raise RuntimeError(f"{program} did not start: {done.stdout}{done.stderr}")
        found.update(dict.fromkeys(re.findall(r"(case\d+)::kernel", done.stdout), tool))
        last = int(started[-1])
        if done.returncode != 0:
            found.setdefault(names[last], "fails or hangs")
        first = last + 1
    return found


def run(folder: Path, verdicts: Path) -> None:
    index = json.loads((folder / "index.json").read_text())
    flagged: dict[str, list[str]] = {name: [] for names in index.values() for name in names}

    def run_build(stem: str, flag: str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            program = Path(scratch) / stem
            sources = [folder / f"{stem}.cu", folder / f"{stem}-main.cpp"]
            subprocess.run(
                ["nvcc", "-arch=native", "-w", flag, "-o", program, *sources], check=True
            )
            for tool in TOOLS:
                for name, verdict in objections(program, tool, list(index[stem])).items():
                    flagged[name].append(f"{verdict} {flag}")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        builds = [pool.submit(run_build, stem, flag) for stem in index for flag in ("-O3", "-G")]
        for build in builds:
            build.result()
    verdicts.write_text(json.dumps(flagged, indent=1))
