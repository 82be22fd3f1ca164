"""Times rure-clangd on a file of any project, and plain clangd beside it.

Each edit changes one line at the top of a kernel's body, in the buffer only. It
is a volatile asm comment with a number that no run has used, so the compilers
cannot drop it and no cache can hold its result.
"""

import argparse
import json
import re
import shlex
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from lsp import Client, Json

KERNEL = re.compile(r"__global__[^;{}]*?\b(?!__)(\w+)\s*\([^;{}]*\{")
HOVERS_AN_EDIT = 5
# Hovers are spread over the time that an analysis takes.
HOVER_GAP_SECONDS = 0.05


class Editing:
    def __init__(self, client: Client, file: Path, kernel: str | None) -> None:
        self.client, self.file = client, file
        client.open(file)
        found = [each for each in KERNEL.finditer(client.texts[file]) if kernel in (None, each[1])]
        if not found:
            sys.exit(f"{file} defines no such kernel")
        self.name, self.body, self.length = found[0].start(1), found[0].end(), 0

    def edit(self) -> float:
        line = f' asm volatile("// {time.time_ns()}");'
        started = time.perf_counter()
        self.client.splice(self.file, self.body, self.body + self.length, line)
        self.length = len(line)
        return started

    def hover(self) -> float:
        started = time.perf_counter()
        self.client.ask("hover", self.file, position=self.client.position(self.file, self.name))
        return time.perf_counter() - started

    def hovers_after_edit(self) -> list[float]:
        self.edit()
        times = []
        for _ in range(HOVERS_AN_EDIT):
            times.append(self.hover())
            time.sleep(HOVER_GAP_SECONDS)
        return times

    def times_to_findings(self, started: float) -> tuple[float, float]:
        """To the first findings, and to all."""
        wanted = (self.file.as_uri(), self.client.versions[self.file])
        self.client.wait(
            lambda m: m.get("method", "").startswith("$/rure/") and (m["params"]["uri"], m["params"]["version"]) == wanted
        )
        first = time.perf_counter() - started
        if not self.client.analysed(self.file):
            sys.exit(f"{self.file} was not analysed in full: {json.dumps(self.client.published(self.file)[-1])}")
        return first, time.perf_counter() - started


def report(what: str, seconds: list[float]) -> None:
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(f"{what:<52} median {median:7.1f} ms   worst {worst:7.1f} ms   of {len(seconds)}")


def report_hovers(server: str, per_edit: list[list[float]]) -> None:
    report(f"{server}: hover that waits for the edit's parse", [times[0] for times in per_edit])
    report(f"{server}: later hovers", [each for times in per_edit for each in times[1:]])


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/editor", description=__doc__, epilog="Other options go to rure-clangd.")
    parser.add_argument("database", type=Path, help="the directory of compile_commands.json")
    parser.add_argument("file", type=Path)
    parser.add_argument("--kernel", help="the kernel to edit (default: the first)")
    parser.add_argument("--edits", type=int, default=10)
    parser.add_argument("--server", default=str(Path(__file__).resolve().parents[2] / "build/bin/rure-clangd"))
    parser.add_argument("--clangd", default="clangd-22")
    asked, others = parser.parse_known_args()
    file = asked.file.resolve()
    shared = ["--log=error", "--background-index=false", f"--compile-commands-dir={asked.database.resolve()}"]

    proxy = Client([asked.server, f"--clangd={asked.clangd}", *shared, *others])
    proxy.initialize()
    started = time.perf_counter()
    editing = Editing(proxy, file, asked.kernel)
    report("rure-clangd: opening to findings", [editing.times_to_findings(started)[1]])
    editing.hover()
    times = [editing.times_to_findings(editing.edit()) for _ in range(asked.edits)]
    report("rure-clangd: edit to the first findings", [first for first, _ in times])
    report("rure-clangd: edit to all findings", [whole for _, whole in times])
    per_edit = []
    for _ in range(asked.edits):
        per_edit.append(editing.hovers_after_edit())
        proxy.analysed(file)
    report_hovers("rure-clangd", per_edit)
    proxy.shut_down()

    # With the same command, or it would be timed on a parse that went wrong.
    plain = Client([asked.clangd, *shared])
    plain.initialize(compilationDatabaseChanges=translated_commands([asked.server, *shared, *others], asked.clangd, file))
    editing = Editing(plain, file, asked.kernel)
    editing.hover()
    report_hovers("clangd", [editing.hovers_after_edit() for _ in range(asked.edits)])
    plain.shut_down()


def translated_commands(server: list[str], clangd: str, file: Path) -> Json:
    """Those that the proxy tells its clangd."""
    with TemporaryDirectory() as scratch:
        spy, log = Path(scratch, "clangd"), Path(scratch, "log")
        spy.write_text(f'#!/bin/sh\ntee {shlex.quote(str(log))} | {shlex.quote(clangd)} "$@"\n')
        spy.chmod(0o755)
        proxy = Client([*server, f"--clangd={spy}"])
        proxy.initialize()
        Editing(proxy, file, None).hover()
        assert proxy.process.stdin
        proxy.process.stdin.close()
        proxy.process.wait()
        _, found, rest = log.read_text().partition('"compilationDatabaseChanges":')
    changes: Json = json.JSONDecoder().raw_decode(rest)[0] if found else {}
    return changes


main()
