"""Asks rure-tidy about each program, and makes the changes that it names."""

import json
import math
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

from cases import SIDES, Case, inside

CHECKS = "-*,rure-low-occupancy,rure-bank-conflict,rure-uncoalesced-access,rure-idle-*"
Json = dict[str, Any]


def files_of(source: str, flags: list[str]) -> list[str]:
    rule = subprocess.run(
        ["g++", "-MM", "-MG", "-x", "c++", *flags, source],
        capture_output=True,
        text=True,
        check=False,
    ).stdout
    names = shlex.split(rule.replace("\\\n", " "))[1:]
    return [source, *(name for name in names if Path(name).is_file())]


def apply_edits(root: Path, edits: list[Json]) -> None:
    for edit in sorted(edits, key=lambda each: -each["offset"]):
        file = inside(root, edit["file"])
        text, start = file.read_bytes(), edit["offset"]
        file.write_bytes(text[:start] + edit["text"].encode() + text[start + edit["length"] :])


def closing(text: bytes, start: int, pair: bytes) -> int:
    """The offset after the bracket that closes the one at 'start'."""
    end = text.index(pair[1:], start) + 1
    while text.count(pair[:1], start, end) != text.count(pair[1:], start, end):
        end = text.index(pair[1:], end) + 1
    return end


def offset_of(text: bytes, place: Json) -> int:
    return len(b"".join(text.splitlines(keepends=True)[: place["line"] - 1]))


def add_gaps(root: Path, finding: Json, gap: int, row: int) -> bool:
    """Moves each index of a flat array of 4-byte elements, and so its size too."""
    file = inside(root, finding["file"])
    text = file.read_bytes()
    start = text.rindex(b"__global__", 0, offset_of(text, finding))
    end = closing(text, text.index(b"{", start), b"{}")
    name = finding["message"].split("'")[3].encode()
    # Pointers into the array would need the same change.
    if re.search(rb"&%b\b|\b%b\b(?!\[)" % (name, name), text[start:end]):
        return False
    for found in reversed(list(re.finditer(rb"\b%b\[(?!\])" % name, text[start:end]))):
        left = start + found.end()
        right = closing(text, left - 1, b"[]") - 1
        index = text[left:right]
        moved = b"(%b) + unsigned(%b) / %d * %d" % (index, index, row // 4, gap // 4)
        text = text[:left] + moved + text[right:]
    file.write_bytes(text)
    return True


def swap_axes(root: Path, kernel: Json, axis: str) -> None:
    file = inside(root, kernel["file"])
    text = file.read_bytes()
    start = text.index(b"{", offset_of(text, kernel))
    end = closing(text, start, b"{}")
    body = re.sub(
        rb"\b((?:threadIdx|blockIdx|blockDim|gridDim)\.)([x%b])\b" % axis.encode(),
        lambda found: found[1] + (axis.encode() if found[2] == b"x" else b"x"),
        text[start:end],
    )
    file.write_bytes(text[:start] + body + text[end:])


def threads_in(finding: Json, plan: Json, kernel: str) -> int:
    for each in (finding, *finding["notes"]):
        if found := re.search(r"with (\d+(?: by \d+)*) threads?\b", each["message"]):
            return math.prod(map(int, found[1].split(" by ")))
    return next(
        int(launch["blockSize"])
        for each in plan["archs"][0]["kernels"]
        for launch in each["launches"]
        if each["identifier"] == kernel and launch["place"]["line"] == finding["line"]
    )


def follow(finding: Json, case: Case, root: Path) -> bool:
    """Returns whether the advice is one that can be followed without judgement."""
    after = case.environment["after"]
    if finding["fixes"]:
        fix = finding["fixes"][0]
        apply_edits(root, fix["edits"])
        case.change = fix["message"]
        if found := re.match(r"a block of (\d+) threads computes", fix["message"]):
            after["ADVICE_THREADS"] = found[1]
        return True
    for note in finding["notes"]:
        case.change = note["message"]
        if found := re.search(r"if x and (\w) changed places", note["message"]):
            swap_axes(root, note, found[1])
            after["ADVICE_SWAP"] = str("xyz".index(found[1]))
            return True
        if found := re.match(r"a gap of (\d+) bytes after each (\d+)", note["message"]):
            after["ADVICE_MORE_SHARED"] = "1"
            return add_gaps(root, finding, int(found[1]), int(found[2]))
        if found := re.match(r"a grid of (\d+) blocks would", note["message"]):
            after["ADVICE_GRID"] = found[1]
            return True
    return False


def advise(programs: Path, folder: Path, tool: str, gpu: str) -> None:
    for number, line in enumerate(programs.read_text().splitlines()):
        source, flag_text, argument_text = [*line.split("\t"), "", ""][:3]
        flags = shlex.split(flag_text)

        def ask(*options: str, source: str = source, flags: list[str] = flags) -> Json:
            command = [tool, *options, f"--gpu={gpu}", source, "--", "-std=c++17", *flags]
            answer = subprocess.run(command, capture_output=True, text=True, check=False)
            return dict(json.loads(answer.stdout or "{}"))

        findings = ask("--format=json", f"--checks={CHECKS}").get("findings", [])
        plan = ask("--plan=json") if findings else {}
        for index, finding in enumerate(findings):
            kernel = re.split("[<']", finding["message"].split("'", 1)[1])[0].split("::")[-1]
            case = Case(source, kernel, finding["check"], "", flags, shlex.split(argument_text))
            own = folder / f"{number:04}-{index}"
            threads = str(threads_in(finding, plan, kernel))
            for side in SIDES:
                case.environment[side] = {"ADVICE_KERNEL": kernel, "ADVICE_THREADS": threads}
                for name in files_of(source, flags):
                    inside(own / side, name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(name, inside(own / side, name))
            if follow(finding, case, own / "after"):
                case.save(own)
            else:
                shutil.rmtree(own)
                print(f"not followed: {source}:{finding['line']}: {finding['message']}")
