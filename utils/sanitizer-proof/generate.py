"""Writes the cases, some clean and the rest with one fault each."""

import json
import random
import re
from pathlib import Path

from kernels import KERNELS, Kernel

CASES_IN_FILE = 25
MARKER = re.compile(r"@([A-Z]+)(?:\(([^()]*)\))?")

CLEAN = {
    "SYNC": "__syncthreads();",
    "WARPSYNC": "__syncwarp();",
    "IF": "if ({0})",
    "TILE": "{0}",
    "COUNT": "{0}",
    "BYTES": "({0}) * sizeof(float)",
    "BLOCK": "{0}",
}
FAULTS = {
    "SYNC": ["", "", "if (threadIdx.x < 8) __syncthreads();", "__syncwarp();"],
    "WARPSYNC": [""],
    "IF": [""],
    "TILE": ["({0}) - 1 + ({0} == 1)", "(({0}) + 1) / 2"],
    "COUNT": ["({0}) - 1", "({0}) / 2", "({0}) / 4"],
    "BYTES": ["{0}", "({0}) * 2", "0"],
    "BLOCK": ["2 * {0}", "{0} / 2", "{0} + {0} / 2"],
}

# Each element differs, so that a race cannot hide behind equal values.
PRELUDE = """#include <vector>
template <class E> static E *ones(int count) {
  std::vector<E> values(count);
  for (int i = 0; i < count; ++i) values[i] = i % 7 + 1;
  E *data;
  cudaMalloc(&data, count * sizeof(E));
  cudaMemcpy(data, values.data(), count * sizeof(E), cudaMemcpyHostToDevice);
  return data;
}
"""

MAIN = """#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
{declarations}
static const struct {{ void (*launch)(int); int n; }} cases[] = {{{table}}};
int main(int, char **argv) {{
  for (unsigned i = atoi(argv[1]); i < sizeof cases / sizeof *cases; ++i) {{
    printf("started %u\\n", i);
    fflush(stdout);
    cases[i].launch(cases[i].n);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  }}
}}
"""


def case_text(name: str, kernel: Kernel, dice: random.Random) -> tuple[str, str, int]:
    """Returns the source, its fault, and the 'n' that it is run with."""
    block = dice.choice([64, 128, 256, 512])
    n = dice.randrange(2 * block + 1, 7 * block)
    rounded = f"n = (n + {kernel.multiple} - 1) / {kernel.multiple} * {kernel.multiple};"
    # A third of the cases learn their size only when they run.
    size = "if (n < 1) return;" if dice.random() < 1 / 3 else f"n = {n};"
    text = f"""namespace {name} {{
constexpr int B = {block}, T = {dice.choice([8, 16])};
__global__ void kernel({kernel.parameters}) {{
{kernel.body}
}}
void launch(int n) {{
{size}
{rounded}
{kernel.launch}
}}
}}
"""
    markers = list(MARKER.finditer(text))
    planted = dice.choice(markers) if dice.random() < 0.9 else None
    fault = dice.choice(FAULTS[planted[1]]) if planted else ""

    def spelled(marker: re.Match[str]) -> str:
        is_planted = planted is not None and marker.start() == planted.start()
        return (fault if is_planted else CLEAN[marker[1]]).format(marker[2])

    described = f"{planted[0]} becomes '{spelled(planted)}'" if planted else "none"
    return MARKER.sub(spelled, text), f"{kernel.name}: {described}", n


def generate(folder: Path, seed: int, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    dice = random.Random(seed)
    index: dict[str, dict[str, str]] = {}
    for first in range(0, count, CASES_IN_FILE):
        stem = f"cases{first // CASES_IN_FILE}"
        source, sizes = PRELUDE, {}
        for number in range(first, min(count, first + CASES_IN_FILE)):
            name = f"case{number}"
            text, fault, sizes[name] = case_text(name, dice.choice(KERNELS), dice)
            source += text
            index.setdefault(stem, {})[name] = fault
        (folder / f"{stem}.cu").write_text(source)
        (folder / f"{stem}-main.cpp").write_text(
            MAIN.format(
                declarations="\n".join(
                    f"namespace {name} {{ void launch(int); }}" for name in sizes
                ),
                table=", ".join(f"{{{name}::launch, {n}}}" for name, n in sizes.items()),
            )
        )
    (folder / "index.json").write_text(json.dumps(index, indent=1))
