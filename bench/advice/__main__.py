"""Follows rure-tidy's advice on speed in some programs, and times the change.

docs/advice.md gives the method. Only 'measure' needs a GPU.
"""

import argparse
from pathlib import Path

from advise import advise
from measure import measure
from report import report


def main() -> None:
    parser = argparse.ArgumentParser(prog="advice", description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    advising = steps.add_parser("advise", help="write a case for each piece of advice")
    advising.add_argument(
        "programs", type=Path, help="a line each: source, flags and arguments, by tabs"
    )
    advising.add_argument("--rure-tidy", default="rure-tidy")
    advising.add_argument("--gpu", default="H100 SXM")
    measuring = steps.add_parser("measure", help="build and time both sides of each")
    measuring.add_argument("--arch", default="sm_90")
    reporting = steps.add_parser("report", help="print the speed-ups")
    for step in (advising, measuring, reporting):
        step.add_argument("folder", type=Path)
    for step in (measuring, reporting):
        step.add_argument("--times", type=Path, required=True)
    given = parser.parse_args()
    if given.step == "advise":
        advise(given.programs, given.folder, given.rure_tidy, given.gpu)
    elif given.step == "measure":
        measure(given.folder, given.times, given.arch)
    else:
        report(given.folder, given.times)


main()
