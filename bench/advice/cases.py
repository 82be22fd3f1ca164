"""One piece of advice, with the program before and after it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

SIDES = ("before", "after")


@dataclass
class Case:
    program: str
    kernel: str
    check: str
    change: str
    flags: list[str]
    arguments: list[str]
    # By side, what Timer.cu reads.
    environment: dict[str, dict[str, str]] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        (folder / "case.json").write_text(json.dumps(asdict(self)))


def load_cases(folder: Path) -> dict[str, Case]:
    return {
        each.parent.name: Case(**json.loads(each.read_text()))
        for each in sorted(folder.glob("*/case.json"))
    }


def inside(root: Path, path: str) -> Path:
    """Where a copy of the file lies, since each side holds a tree of its own."""
    return root / path.lstrip("/")
