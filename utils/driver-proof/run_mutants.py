"""Runs mutants and their originals, to show that the rewrites keep the meaning."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from assemble import FLAGS, Program, assemble, create_directory
from mutate import Mutant, original_of, source_of
from programs import ARCH
from run import output_of
from templates import CALLS, STATEMENTS, VALUES


class Outcome(NamedTuple):
    threads: int
    status: int

    @property
    def works(self) -> bool:
        return self.threads > 0 and self.status == 0


class Gpu:
    batch = 40

    def build(self, program: Program, binary: Path) -> None:
        command = ["nvcc", f"-arch={ARCH}", *FLAGS, "-w", *map(str, program.sources)]
        output_of(*command, "-o", binary, directory=program.database.parent)


class Mock:
    """Compiles the host side alone, and links it with mock-runtime.cpp."""

    batch = 500

    def __init__(self, directory: Path, clang: str, nvcc: Path) -> None:
        toolkit = nvcc.resolve().parent.parent
        # conda-forge's toolkits have their headers under targets/ only.
        includes = [toolkit / "include", *toolkit.glob("targets/*/include")]
        self.clang = [clang, "-w", *FLAGS]
        self.clang += [f"-isystem{it / sub}" for it in includes for sub in ("", "cccl")]
        self.runtime = directory.resolve() / "mock-runtime.o"
        source = Path(__file__).resolve().with_name("mock-runtime.cpp")
        output_of(*self.clang, "-c", source, "-o", self.runtime)
        # clang registers kernels, with their names, only if it embeds some image.
        root = next(it for it in includes if (it / "cuda_runtime.h").exists()).parent
        self.cuda = [f"--cuda-path={root}", f"--cuda-gpu-arch={ARCH}"]
        self.cuda += ["--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary"]
        self.cuda += ["-Xclang", str(source), f"-idirafter{directory.resolve()}"]
        # clang includes this in every file, and a small toolkit has no cuRAND.
        (directory / "curand_mtgp32_kernel.h").touch()

    def build(self, program: Program, binary: Path) -> None:
        command = [*self.clang, *self.cuda, "-pthread", *map(str, program.sources)]
        command.append(str(self.runtime))
        output_of(*command, "-o", binary, directory=program.database.parent)


def run_mutants(
    directory: Path, mutants: list[Mutant], clang: str, nvcc: Path | None
) -> bool:
    """Uses the mock if given a toolkit's nvcc, and else the GPU."""
    create_directory(directory)
    machine = Mock(directory, clang, nvcc) if nvcc else Gpu()
    originals = list(dict.fromkeys(map(original_of, mutants)))
    everything = originals + mutants

    def build(first: int) -> list[tuple[Path, str]]:
        batch = everything[first : first + machine.batch]
        program = assemble(directory, f"mutants-{first:05}", batch)
        machine.build(program, program.database / "run")
        return [(program.database / "run", str(n)) for n in range(len(batch))]

    def run(command: tuple[Path, str]) -> Outcome:
        return Outcome(*map(int, output_of(*command).split()))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        batches = pool.map(build, range(0, len(everything), machine.batch))
        commands = [command for batch in batches for command in batch]
        outcomes = list(pool.map(run, commands))

    expected = dict(zip(originals, outcomes))
    wrong = 0
    for mutant, (binary, index), outcome in zip(everything, commands, outcomes):
        original = expected[original_of(mutant)]
        if outcome.works != mutant.works or (mutant.works and outcome != original):
            wrong += 1
            print(
                f"{binary.parent}.cu: mutant{index} is to",
                f"{'work' if mutant.works else 'fail'}, and gives {outcome};",
                f"its original gives {original}",
            )

    used = {name for it in mutants for name in source_of(it).rewrites.values()}
    rewrites = len(CALLS + STATEMENTS + VALUES) - len({it.kind for it in CALLS})
    working = sum(mutant.works for mutant in mutants)
    print(f"ran {working} working and {len(mutants) - working} failing mutants")
    print(f"originals: {len(originals)}")
    print(f"rewrites: {len(used)} of {rewrites}")
    print(f"changed their meaning: {wrong}")
    return wrong == 0
