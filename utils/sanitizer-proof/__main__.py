"""Plants faults in kernels, and holds rure-tidy against compute-sanitizer.

docs/kernels.md gives the method. Only 'run' needs a GPU.
"""

import argparse
import sys
from pathlib import Path

from generate import generate
from judge import judge
from programs import judge_programs, mutate, run_programs
from run import run


def main() -> int:
    parser = argparse.ArgumentParser(prog="sanitizer-proof", description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    making = steps.add_parser("generate", help="write the programs")
    making.add_argument("--programs", type=Path, help="plant the faults in the listed files")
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
    is_generated = (given.folder / "index.json").exists()
    if given.step == "generate" and given.programs:
        mutate(given.programs, given.folder, given.seed, given.count)
    elif given.step == "generate":
        generate(given.folder, given.seed, given.count)
    elif given.step == "run":
        (run if is_generated else run_programs)(given.folder, given.verdicts)
    else:
        compare = judge if is_generated else judge_programs
        return compare(given.folder, given.verdicts, given.rure_tidy, given.arch)
    return 0


sys.exit(main())
