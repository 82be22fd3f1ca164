"""A file of many kernels that each hold a whole chain in registers."""

from pathlib import Path

from database import Source

KERNELS = 40


def write_heavy_source(nvcc: str, folder: Path) -> Source:
    """They are the example's kernel, with 40 to 79 links. The larger ones spill."""
    example = (Path(__file__).parents[2] / "examples" / "solver.cu").read_text()
    kernel = example[example.index("__global__") : example.index("int main")]
    folder.mkdir()
    with (folder / "heavy.cu").open("w") as text:
        for index in range(KERNELS):
            text.write(kernel.replace("integrate", f"integrate{index}").replace("Links", str(40 + index)))
            text.write(
                f"void run{index}(float2 *Chains, int Count) {{\n"
                "  if (Count > 0)\n"
                f"    integrate{index}<<<(Count + 127) / 128, 128>>>(Chains, Count, 100, 0.01f);\n"
                "}\n"
            )
    return Source(folder / "heavy.cu", folder, [nvcc])
