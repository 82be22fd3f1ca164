"""Compares rure-tidy's findings with the sanitizer's verdicts."""

import json
import re
import subprocess
from collections import Counter
from pathlib import Path

CHECKS = [
    "barrier-divergence",
    "block-shape",
    "dynamic-shared-size",
    "misaligned-access",
    "out-of-bounds",
    "shared-race",
    "uninitialized-shared",
]
LEAST_SHARE_FOUND = 0.85
# No tool tracks what was written to shared memory. memcheck knows the bounds of
# all of it, not of one array, and the driver's own kilobyte comes first.
BEYOND_SANITIZER = re.compile(r"that nothing wrote|before the start of .* (reads|writes) '")


def findings_by_case(folder: Path, program: str, arch: str) -> dict[str, list[tuple[str, str]]]:
    checks = ",".join(["-*", *(f"rure-{name}" for name in CHECKS)])
    done = subprocess.run(
        [program, *sorted(map(str, folder.glob("*.cu"))), f"--arch={arch}"]
        + [f"--checks={checks}", "--no-fixes", "--format=json"],
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode > 1:
        raise RuntimeError(f"{program} did not analyse every file: {done.stderr}")
    found: dict[str, list[tuple[str, str]]] = {}
    for finding in json.loads(done.stdout)["findings"]:
        for name in re.findall(r"^'(case\d+)::kernel'", finding["message"]):
            found.setdefault(name, []).append((finding["severity"], finding["message"]))
    return found


def judge(folder: Path, verdicts: Path, program: str, arch: str) -> int:
    """Returns 1 if too few faults are found, or a clean case has an error."""
    index = json.loads((folder / "index.json").read_text())
    flagged = json.loads(verdicts.read_text())
    found = findings_by_case(folder, program, arch)
    counts: Counter[tuple[bool, str]] = Counter()
    for cases in index.values():
        for name, fault in cases.items():
            own = found.get(name, [])
            worst = min((severity for severity, _ in own), default="nothing")
            if not flagged[name] and worst == "error" and not fault.endswith("none"):
                errors = [message for severity, message in own if severity == "error"]
                worst = "unseen" if all(map(BEYOND_SANITIZER.search, errors)) else worst
            counts[bool(flagged[name]), worst] += 1
            if worst == ("nothing" if flagged[name] else "error"):
                print(f"{name} ({fault}): sanitizer {flagged[name]}, rure-tidy {own}")
    for is_flagged, label in ((True, "flagged"), (False, "clean")):
        cells = [f"{counts[is_flagged, each]} {each}" for each in ("error", "warning", "nothing")]
        print(f"{label}: {', '.join(cells)}")
    print(f"clean, with an error that it cannot see: {counts[False, 'unseen']}")
    hits = counts[True, "error"] + counts[True, "warning"]
    too_few = hits < LEAST_SHARE_FOUND * (hits + counts[True, "nothing"])
    return int(too_few or counts[False, "error"] > 0)
