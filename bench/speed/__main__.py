"""Times rure-tidy beside nvcc's compile of the same files."""

import argparse
import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from database import Source, copy_source, edit_kernel, read_sources, write_database
from heavy import write_heavy_source
from scaling import measure_scaling
from timing import Cost, run, run_all


@dataclass(frozen=True)
class Peer:
    """`nvcc -c`, and a loop of `nvcc -cubin -Xptxas -v` over the architectures."""

    objects: Cost = field(default_factory=Cost)
    cubins: Cost = field(default_factory=Cost)

    def __add__(self, other: "Peer") -> "Peer":
        return Peer(self.objects + other.objects, self.cubins + other.cubins)


def report(name: str, ours: Cost, nvcc: Peer) -> None:
    print(
        f"| {name} | {ours.cpu_seconds:.2f} s | {nvcc.objects.cpu_seconds:.2f} s"
        f" | {ours.cpu_seconds / nvcc.objects.cpu_seconds:.3f}"
        f" | {ours.cpu_seconds / nvcc.cubins.cpu_seconds:.3f}"
        f" | {ours.mebibytes:.0f} MiB | {nvcc.objects.mebibytes:.0f} MiB |",
        flush=True,
    )


class Project:
    """Some sources, for some architectures."""

    def __init__(self, sources: list[Source], archs: list[str], folder: Path, tool: Path, jobs: int) -> None:
        self.sources, self.archs, self.folder, self.tool, self.jobs = sources, archs, folder, str(tool), jobs
        self.name = f"{len(archs)} architecture" + "s" * (len(archs) > 1)
        self.builds = write_database(sources, archs, folder)
        self.peers = [Peer(objects=each) for each in run_all(self.builds, jobs)[1]]
        for arch in archs:
            commands = [(each.cubin_command(arch, folder / f"{i}.cubin"), each.folder) for i, each in enumerate(sources)]
            self.peers = [peer + Peer(cubins=each) for peer, each in zip(self.peers, run_all(commands, jobs)[1])]
        self.nvcc = sum(self.peers, Peer())

    def check(self, database: str, cache: str, *options: str) -> Cost:
        command = [self.tool, f"-j{self.jobs}", "-p", database, f"--cache-dir=cache-{cache}", *options]
        return run(command, self.folder, highest_status=1)

    def cold(self, compiler: str) -> None:
        for name in (f"Cold, {compiler}, {self.name}", "… again, nothing changed"):
            report(name, self.check(".", compiler, f"--compiler={compiler}"), self.nvcc)

    def objects(self) -> None:
        report(f"From objects, {self.name}", self.check(".", "objects", "--use-objects"), self.nvcc)

    def launcher(self) -> None:
        """The shell's `times` tells the compiler's share of each step from the launcher's."""
        commands = [
            ([self.tool, f"--record={self.folder}/built", "sh", "-c", f"{shlex.join(words)} && times >{self.folder}/{i}.times"], at)
            for i, (words, at) in enumerate(self.builds)
        ]
        own = run_all(commands, self.jobs)[0].cpu_seconds
        for times in self.folder.glob("*.times"):
            own -= sum(60 * int(minutes) + float(seconds) for minutes, seconds in re.findall(r"(\d+)m([\d.]+)s", times.read_text()))
        report("The launcher alone", Cost(cpu_seconds=own), self.nvcc)
        report("After a build, with the launcher", self.check("built", "launcher") + Cost(cpu_seconds=own), self.nvcc)

    def edits(self, compiler: str) -> None:
        """On copies of the sources, after one run over all of them."""
        database = f"edited-{compiler}"
        copies = [copy_source(each, self.folder / f"copies-{compiler}" / str(i)) for i, each in enumerate(self.sources)]
        write_database(copies, self.archs, self.folder / database)
        self.check(database, database, f"--compiler={compiler}")
        for name in ("the first time", "again"):
            ours, nvcc = Cost(), Peer()
            for copy, alone in zip(copies, self.peers):
                if edit_kernel(copy.file):
                    ours += self.check(database, database, f"--compiler={compiler}", str(copy.file))
                    nvcc += alone
            report(f"One kernel edited, {compiler}, {name}", ours, nvcc)


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.sources = read_sources(options.p, options.files)
        self.archs: list[str] = options.archs.split(",")
        self.tool: Path = options.rure_tidy.resolve()
        self.jobs: int = options.j
        self.scratch = scratch
        self.projects: dict[int, Project] = {}

    def project(self, count: int = 1) -> Project:
        if count not in self.projects:
            self.projects[count] = Project(self.sources, self.archs[:count], self.scratch / str(count), self.tool, self.jobs)
        return self.projects[count]

    def cold(self, count: int) -> None:
        for compiler in ("clang", "nvcc"):
            self.project(count).cold(compiler)

    def edits(self) -> None:
        for compiler in ("clang", "nvcc"):
            self.project().edits(compiler)

    def heavy(self) -> None:
        source = write_heavy_source(self.sources[0].command[0], self.scratch / "heavy")
        project = Project([source], self.archs[:1], self.scratch / "heavy-build", self.tool, self.jobs)
        print("| *40 heavy kernels in one file* |")
        for compiler in ("clang", "nvcc"):
            project.cold(compiler)
            project.edits(compiler)
        kernels = source.folder / "kernels.cu"
        kernels.write_text(re.sub(r"(?ms)^void run.*?^}$", "", source.file.read_text()))
        command = [str(self.tool), "--compiler=nvrtc", f"--arch={self.archs[0]}", "--cache-dir=cache", str(kernels)]
        for name in ("Cold, NVRTC, without the launches", "… again, nothing changed"):
            report(name, run(command, source.folder, highest_status=1), project.nvcc)

    def scaling(self) -> None:
        for name, small, large in measure_scaling([str(self.tool), f"-j{self.jobs}"], self.archs[0], self.scratch):
            report(f"{name}, beside the smaller", large, Peer(small, small))


ROWS: dict[str, Callable[[Benchmark], None]] = {
    "one": lambda bench: bench.cold(1),
    "all": lambda bench: bench.cold(len(bench.archs)),
    "launcher": lambda bench: bench.project().launcher(),
    "objects": lambda bench: bench.project().objects(),
    "edit": Benchmark.edits,
    "heavy": Benchmark.heavy,
    "scaling": Benchmark.scaling,
}


def main() -> None:
    built = Path(__file__).parents[2] / "build" / "bin" / "rure-tidy"
    parser = argparse.ArgumentParser(prog="bench/speed", description=__doc__)
    parser.add_argument("-p", type=Path, required=True, help="a compile database")
    parser.add_argument("files", type=Path, nargs="*", help="default: all that nvcc builds")
    parser.add_argument("--rure-tidy", type=Path, default=built)
    parser.add_argument("--archs", default="sm_80,sm_86,sm_89,sm_90")
    parser.add_argument("--row", action="append", choices=ROWS, help="default: every row")
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        print(f"{len(benchmark.sources)} files, {options.j} jobs, CPU time\n")
        print("| Run | rure-tidy | nvcc -c | Share | Share of -cubin | Memory | nvcc's |")
        print("|---" * 7 + "|")
        for row in options.row or ROWS:
            ROWS[row](benchmark)


main()
