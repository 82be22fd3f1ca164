"""Reads the nvcc commands of a compile database, and writes variants of them."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

# What names an output or an architecture, and whether a value follows it.
DROPPED = {"-c": False, "-MD": False, "-MMD": False} | dict.fromkeys(
    ["-o", "-MF", "-MT", "-arch", "-code", "-gencode"]
    + ["--gpu-architecture", "--gpu-code", "--generate-code"],
    True,
)


@dataclass(frozen=True)
class Source:
    file: Path
    folder: Path
    # With no input, output or architecture.
    command: list[str]

    def cubin_command(self, arch: str, output: Path) -> list[str]:
        step = ["-cubin", f"-arch={arch}", "-Xptxas", "-v", "-o", str(output)]
        return [word for word in self.command if word != "-dc"] + [
            *(["-rdc=true"] if "-dc" in self.command else []),
            *step,
            str(self.file),
        ]

    def object_command(self, archs: list[str], output: Path) -> list[str]:
        targets = [f"-gencode=arch=compute_{a[3:]},code={a}" for a in archs]
        return [*self.command, *targets, "-c", str(self.file), "-o", str(output)]


def read_sources(database: Path, wanted: list[Path]) -> list[Source]:
    if database.is_dir():
        database /= "compile_commands.json"
    names = {path.resolve() for path in wanted}
    sources: dict[Path, Source] = {}
    for entry in json.loads(database.read_text(encoding="utf-8-sig")):
        folder = Path(entry["directory"])
        file = (folder / entry["file"]).resolve()
        words = iter(entry.get("arguments") or shlex.split(entry["command"]))
        command = []
        for word in words:
            if DROPPED.get(word):
                next(words)
            elif word.split("=")[0] not in DROPPED and (folder / word).resolve() != file:
                command.append(word)
        if Path(command[0]).name == "nvcc" and (not names or file in names):
            sources[file] = Source(file, folder, command)
    if not sources:
        raise SystemExit(f"{database} has no nvcc command for those files")
    return list(sources.values())


def write_database(
    sources: list[Source], archs: list[str], build: Path
) -> list[tuple[list[str], Path]]:
    """Returns the commands, which put their objects in `build`."""
    build.mkdir()
    commands = [
        (source.object_command(archs, build / f"{index}.o"), source.folder)
        for index, source in enumerate(sources)
    ]
    entries = [
        {"directory": str(folder), "file": str(source.file), "arguments": command}
        for source, (command, folder) in zip(sources, commands)
    ]
    (build / "compile_commands.json").write_text(json.dumps(entries))
    return commands


def copy_source(source: Source, folder: Path) -> Source:
    """A copy that may be edited, and still finds the headers beside the file."""
    folder.mkdir(parents=True)
    copy = folder / source.file.name
    copy.write_bytes(source.file.read_bytes())
    nvcc, *flags = source.command
    return Source(copy, source.folder, [nvcc, f"-I{source.file.parent}", *flags])


def edit_kernel(file: Path) -> bool:
    """Adds a line to the first kernel. Returns whether there is one."""
    text = file.read_bytes()
    pattern = rb"(?s)//[^\n]*|/\*.*?\*/|(__global__[^;{]*\{)"
    found = next((m for m in re.finditer(pattern, text) if m[1]), None)
    if found:
        at = found.end()
        file.write_bytes(text[:at] + b'\n  asm volatile("membar.gl;");' + text[at:])
    return found is not None
