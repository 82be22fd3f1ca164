"""Writes the compile commands of a setup.py's extensions, and builds nothing.

Usage: record_setup.py SETUP_PY OUTPUT_JSON
"""

from __future__ import annotations

import importlib
import json
import os
import runpy
import sys
import tempfile
from typing import Any

# The objects never exist, so their path only has to be the same in every run.
OBJECT_DIRECTORY = "build"


def record_compiles(commands: list[dict[str, Any]], scratch: str) -> None:
    """Makes setuptools list each compile in place of running it, and link nothing."""
    # Importing setuptools first makes its own distutils the one that is found.
    importlib.import_module("setuptools")
    compiler = importlib.import_module("distutils.unixccompiler").UnixCCompiler

    def record(_self: object, command: list[Any], **_options: object) -> None:
        words = [os.fspath(word).replace(scratch, OBJECT_DIRECTORY) for word in command]
        if "-c" in words and "-o" in words:
            source = words[words.index("-o") - 1]
            commands.append({"directory": os.getcwd(), "file": source, "arguments": words})

    compiler.spawn = compiler.call = record
    compiler.link = lambda *_arguments, **_options: None


def avoid_ninja() -> None:
    """PyTorch gives ninja the same flags, but would leave the compiles to it."""
    try:
        extension: Any = importlib.import_module("torch.utils.cpp_extension")
    except ImportError:
        return
    extension.is_ninja_available = lambda: False


def main(setup: str, output: str) -> None:
    commands: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory(dir=os.path.dirname(output)) as scratch:
        record_compiles(commands, scratch)
        avoid_ninja()
        sys.path[0] = os.path.dirname(setup)
        sys.argv = [setup, "build_ext", "--force", "--build-temp", scratch, "--build-lib", scratch]
        try:
            runpy.run_path(setup, run_name="__main__")
        except IndexError as failure:
            if "torch" not in sys.modules or os.environ.get("TORCH_CUDA_ARCH_LIST"):
                raise
            # That is how PyTorch fails when it asks a machine with no GPU for its own.
            raise SystemExit("PyTorch sees no GPU; set TORCH_CUDA_ARCH_LIST, such as to 8.0") from failure
    with open(output, "w", encoding="utf-8") as file:
        json.dump(commands, file)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
