"""Prints what each piece of advice gained, and the counts for each check."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import median

from cases import SIDES, load_cases

NOISE = 1.05


def compare(before: list[list[str]], after: list[list[str]]) -> str:
    """Says whether both sides left the same bytes in device memory."""
    if len({run[2] for run in before + after}) != 1:
        return "input varies"
    if len({run[3] for run in before}) != 1:
        return "result varies"
    return "same" if len({run[3] for run in before + after}) == 1 else "DIFFERENT"


def report(folder: Path, times: Path) -> None:
    results = json.loads(times.read_text())
    gains = defaultdict(list)
    for name, case in load_cases(folder).items():
        sides = [results.get(name, {}).get(side, []) for side in SIDES]
        title = f"{name} {case.check} {case.kernel} ({Path(case.program).name})"
        if not all(sides) or sides[0][0][0] != "cudaSuccess":
            print(f"{title}: did not run")
            continue
        before, after = (min(float(run[1]) for run in side) for side in sides)
        gain = before / after if after else 0
        gains[case.check].append(gain)
        print(f"{title}: {before:.4f} to {after:.4f} ms, {gain:.2f}, {compare(*sides)}")
    for check, all_gains in sorted(gains.items()):
        print(
            f"{check}: {len(all_gains)} timed, {sum(each > NOISE for each in all_gains)} gain, "
            f"{sum(each < 1 / NOISE for each in all_gains)} lose; "
            f"least {min(all_gains):.2f}, median {median(all_gains):.2f}, "
            f"most {max(all_gains):.2f}"
        )
