"""manual.py commands|links|options ROOT: holds the manual to what it says."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def pages(root: Path) -> list[Path]:
    return [root / "README.md", *sorted((root / "docs").rglob("*.md"))]


def blocks(page: Path) -> list[tuple[str, str]]:
    """The language and the text of each."""
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page.read_text())


def unwrapped(output: str) -> str:
    """An error that is too long for a line goes on after two spaces."""
    return re.sub(r"(?s): error: .*?\[rure-", lambda said: said[0].replace("\n  ", " "), output)


def examples(page: Path) -> Iterator[tuple[str, list[str]]]:
    """Each command, with the lines that it is shown to print."""
    for language, text in blocks(page):
        if language == "console":
            for step in re.split(r"(?m)^\$ ", text)[1:]:
                command, *shown = unwrapped(step).splitlines()
                yield command, shown
        elif language == "sh":
            for line in text.replace("\\\n", "").splitlines():
                if line.startswith("rure-tidy "):
                    yield line, []
        elif language == "yaml" and re.match("Checks|CheckOptions", text):
            yield (
                f"rure-tidy --list-checks --config-file=/dev/stdin <<'END'\n{text}END",
                [],
            )


def masked(line: str) -> str:
    """Hides the numbers that vary with the toolkit: registers, spills and its version."""
    clauses = re.split(r"(?<=[,;:] )", line)
    return "".join(
        re.sub(r"(?<!clang )(?<![\w(])\d[\d.]*", "N", clause)
        if re.search(r"registers(?!\))|spill|nvcc \d", clause)
        else clause
        for clause in clauses
    )


def run(command: str, shown: list[str]) -> Iterator[str]:
    # A usage error must not hide behind a pipe.
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    printed = map(masked, done.stdout.splitlines())
    # The lines that are shown must come in order, and others may lie between.
    missing = [line for line in shown if masked(line) not in printed]
    status = 1 if any(": error: " in line for line in shown) else 0
    if missing:
        yield f"{command}\ndid not print {missing[0]!r}:\n{done.stdout}"
    elif done.returncode != status:
        yield f"{command}\nended with {done.returncode}, not {status}:\n{done.stdout}"


def check_commands(root: Path) -> Iterator[str]:
    """Runs in the current directory, which holds the files that the pages name."""
    for page in pages(root):
        shutil.copytree(root / "examples", "examples", dirs_exist_ok=True)
        shutil.copytree(root / "examples/project", ".", dirs_exist_ok=True)
        for command, shown in examples(page):
            print(f"ran {page.name}: {command}")
            yield from run(command, shown)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def check_links(root: Path) -> Iterator[str]:
    linked = {root / "README.md"}
    for page in pages(root):
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = (page.parent / path).resolve() if path else page
            linked.add(target)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.name} links to {path}#{anchor}, which is not there"
    for page in set(pages(root)) - linked:
        yield f"nothing links to {page.name}"


def check_options(root: Path) -> Iterator[str]:
    manual = "".join(page.read_text() for page in pages(root))
    usage = subprocess.check_output(["rure-tidy", "--help"], text=True)
    for option in re.findall(r"(?m)^  (--(?!help)[\w-]+)", usage):
        if not re.search(option + r"(?![\w-])", manual):
            yield f"no page has {option}"


if __name__ == "__main__":
    checks = {
        "commands": check_commands,
        "links": check_links,
        "options": check_options,
    }
    sys.exit("\n".join(checks[sys.argv[1]](Path(sys.argv[2]).resolve())) or None)
