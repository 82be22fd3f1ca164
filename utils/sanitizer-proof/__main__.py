"""Plants faults in generated kernels, and holds rure-tidy against compute-sanitizer.

docs/kernels.md gives the method. Only 'run' needs a GPU.
"""

import argparse
import sys
from pathlib import Path

from generate import generate
from judge import judge
from run import run


def main() -> int:
    parser = argparse.ArgumentParser(prog="sanitizer-proof", description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    making = steps.add_parser("generate", help="write the programs")
    making.add_argument("--seed", type=int, default=1)
    making.add_argument("--count", type=int, default=600)
    running = steps.add_parser("run", help="build them and run the sanitizer")
    running.add_argument("--verdicts", type=Path, required=True)
    judging = steps.add_parser("judge", help="compare the findings with the verdicts")
    judging.add_argument("--verdicts", type=Path, required=True)
    judging.add_argument("--rure-tidy", default="rure-tidy")
    judging.add_argument("--arch", default="sm_90")
    for step in (making, running, judging):
        step.add_argument("folder", type=Path)
    given = parser.parse_args()
    if given.step == "generate":
        generate(given.folder, given.seed, given.count)
    elif given.step == "run":
        run(given.folder, given.verdicts)
    else:
        return judge(given.folder, given.verdicts, given.rure_tidy, given.arch)
    return 0


sys.exit(main())
