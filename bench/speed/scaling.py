"""Projects of ten times the kernels, launches or files."""

from collections.abc import Iterator
from pathlib import Path

from timing import Cost, run

SIZES = {"kernels": (50, 1, 1), "launches": (1, 50, 1), "files": (1, 1, 5)}


def write_project(folder: Path, kernels: int, launches: int, files: int) -> list[str]:
    folder.mkdir()
    for file in range(files):
        lines = []
        for kernel in range(kernels):
            name = f"scale{file}_{kernel}"
            lines.append(
                f"__global__ void {name}(float *x, int n) {{"
                " int i = blockIdx.x * blockDim.x + threadIdx.x;"
                f" if (i < n) x[i] *= {kernel + 2}; }}"
            )
            lines += [
                f"void run_{name}_{launch}(float *x, int n) {{"
                f" {name}<<<(n + 255) / 256, 256>>>(x + {launch}, n); }}"
                for launch in range(launches)
            ]
        (folder / f"{file}.cu").write_text("\n".join(lines))
    return [f"{file}.cu" for file in range(files)]


def measure_scaling(
    tool: list[str], arch: str, scratch: Path
) -> Iterator[tuple[str, Cost, Cost]]:
    """With the preambles made beforehand, whose fixed cost would flatter."""
    command = [*tool, f"--cache-dir={scratch / 'scaling-cache'}", f"--arch={arch}"]
    run(command + write_project(scratch / "first", 1, 1, 1), scratch / "first")
    for name, sizes in SIZES.items():
        costs = []
        for factor in (1, 10):
            folder = scratch / f"{name}-{factor}"
            counts = [size if size == 1 else size * factor for size in sizes]
            files = write_project(folder, *counts)
            # Or the larger project would find the smaller one's files cached.
            for file in files:
                with (folder / file).open("a") as text:
                    text.write(f"\n// {folder.name}\n")
            costs.append(run(command + files, folder))
        yield f"{max(sizes)} to {10 * max(sizes)} {name}", costs[0], costs[1]
