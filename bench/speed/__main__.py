"""Times rure-tidy beside a loop of `nvcc -cubin -Xptxas -v`."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from database import Source, copy_source, edit_kernel, read_sources, write_database
from scaling import measure_scaling
from timing import Cost, run, run_all

ROWS = ["one", "edit", "four", "nvcc", "objects", "scaling"]


def report(name: str, ours: Cost, other: Cost) -> None:
    print(
        f"| {name} | {ours.seconds:.2f} s | {other.seconds:.2f} s"
        f" | {ours.seconds / other.seconds:.3f}"
        f" | {ours.cpu_seconds / other.cpu_seconds:.3f}"
        f" | {ours.mebibytes:.0f} MiB | {other.mebibytes:.0f} MiB |",
        flush=True,
    )


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.sources = read_sources(options.p, options.files)
        self.archs: list[str] = options.archs.split(",")
        self.jobs: int = options.j
        self.tool = [str(options.rure_tidy.resolve()), f"-j{self.jobs}"]
        self.scratch = scratch
        self.loops: dict[str, tuple[Cost, list[Cost]]] = {}
        write_database(self.sources, self.archs[:1], scratch / "one")
        self.builds = write_database(self.sources, self.archs, scratch / "all")

    def nvcc(self, archs: list[str]) -> Cost:
        for arch in archs:
            if arch not in self.loops:
                commands = [
                    (each.cubin_command(arch, self.scratch / f"{i}.cubin"), each.folder)
                    for i, each in enumerate(self.sources)
                ]
                self.loops[arch] = run_all(commands, self.jobs)
        return sum((self.loops[arch][0] for arch in archs), Cost())

    def ours(self, database: str, cache: str, *options: str) -> Cost:
        command = [*self.tool, "-p", database, f"--cache-dir=cache-{cache}", *options]
        return run(command, self.scratch, highest_status=1)

    def cold_and_warm(self, name: str, database: str, cache: str, option: str) -> None:
        peer = self.nvcc(self.archs[:1] if database == "one" else self.archs)
        report(name, self.ours(database, cache, option), peer)
        report("… again, nothing changed", self.ours(database, cache, option), peer)

    def edits(self) -> None:
        """On copies of the sources, after one run over all of them."""
        self.nvcc(self.archs[:1])
        copies: list[Source] = [
            copy_source(source, self.scratch / "copies" / str(index))
            for index, source in enumerate(self.sources)
        ]
        write_database(copies, self.archs[:1], self.scratch / "edited")
        self.ours("edited", "one", "--compiler=clang")
        for name in ("One line changed, the first time", "One line changed again"):
            ours, peer = Cost(), Cost()
            for copy, alone in zip(copies, self.loops[self.archs[0]][1]):
                if edit_kernel(copy.file):
                    ours += self.ours("edited", "one", "--compiler=clang", str(copy.file))
                    peer += alone
            report(name, ours, peer)

    def measure(self, row: str) -> None:
        archs = f"{len(self.archs)} architectures"
        if row == "one":
            self.cold_and_warm("clang, 1 architecture", "one", row, "--compiler=clang")
        elif row == "edit":
            self.edits()
        elif row == "four":
            self.cold_and_warm(f"clang, {archs}", "all", row, "--compiler=clang")
        elif row == "nvcc":
            self.cold_and_warm(f"nvcc, {archs}", "all", row, "--compiler=nvcc")
        elif row == "objects":
            run_all(self.builds, self.jobs)
            self.cold_and_warm(f"objects, {archs}", "all", row, "--use-objects")
        else:
            for name, small, large in measure_scaling(self.tool, self.archs[0], self.scratch):
                report(f"{name}, beside the smaller", large, small)


def main() -> None:
    built = Path(__file__).parents[2] / "build" / "bin" / "rure-tidy"
    parser = argparse.ArgumentParser(prog="bench/speed", description=__doc__)
    parser.add_argument("-p", type=Path, required=True, help="a compile database")
    parser.add_argument("files", type=Path, nargs="*", help="default: all that nvcc builds")
    parser.add_argument("--rure-tidy", type=Path, default=built)
    parser.add_argument("--archs", default="sm_80,sm_86,sm_89,sm_90")
    parser.add_argument("--row", action="append", choices=ROWS, help="default: all")
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        print(f"{len(benchmark.sources)} files, {options.j} jobs\n")
        print("| Run | rure-tidy | nvcc | Share | Share of CPU | Memory | nvcc's |")
        print("|---" * 7 + "|")
        for row in options.row or ROWS:
            benchmark.measure(row)


main()
