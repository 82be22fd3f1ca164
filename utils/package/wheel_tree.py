"""wheel_tree.py PREFIX TREE: lays an installation out for "wheel pack".

The wheel holds no Python. pip puts the programs themselves in the environment's
bin, and the rest beside it, so they start as fast as from any other package.
"""

import platform
import shutil
import sys
from pathlib import Path

import release

TOOLKIT = ["cuda-nvcc", "cuda-runtime", "cuda-crt", "cuda-cccl", "cuda-nvrtc", "nvvm"]


def lay_out(prefix: Path, tree: Path) -> None:
    name = f"rure_tidy-{release.version()}"
    shutil.copytree(prefix, tree / f"{name}.data/data")
    (tree / f"{name}.data/data/bin").rename(tree / f"{name}.data/scripts")

    info = tree / f"{name}.dist-info"
    info.mkdir()
    (info / release.DIGEST_FILE).write_text(release.digest())
    (info / "WHEEL").write_text(
        "Wheel-Version: 1.0\nGenerator: rure-tidy\nRoot-Is-Purelib: false\n"
        f"Tag: py3-none-manylinux_2_28_{platform.machine()}\n"
    )
    fields = [
        "Metadata-Version: 2.1",
        "Name: rure-tidy",
        f"Version: {release.version()}",
        "Summary: Finds CUDA launches that fail or waste the GPU, without a GPU",
        "License: Apache-2.0 WITH LLVM-exception",
        "Description-Content-Type: text/markdown",
        "Provides-Extra: cuda",
        *(f'Requires-Dist: nvidia-{part}~=13.0.0; extra == "cuda"' for part in TOOLKIT),
    ]
    readme = (release.ROOT / "README.md").read_text(encoding="utf-8")
    (info / "METADATA").write_text("\n".join([*fields, "", readme]), encoding="utf-8")


if __name__ == "__main__":
    lay_out(Path(sys.argv[1]), Path(sys.argv[2]))
