"""Plants faults in whole programs that others wrote, and judges those the same way."""

import json
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from judge import BEYOND_SANITIZER, CHECKS, LEAST_SHARE_FOUND
from run import TOOLS

FAULTS = {
    "barrier": (r"__syncthreads\(\)", ""),
    "guard": (r"if ?\(\w+ < \w+( && \w+ < \w+)?\)(?=[^;]*\] ?[+*]?= )", "if (true)"),
    "tile": (r"(?<!extern )(__shared__ [\w ]+)\[([^]\n]+)\]", r"\1[(\2) / 2]"),
    "allocation": (r"(cudaMalloc(?:Managed)?\([^,;]+,)([^,;]+)\);", r"\1 (\2) - 64);"),
    "block": (r"(<<<[^,<>()]+,)([^,<>()]+)(?=[,>])", r"\1 dim3(2 * dim3(\2).x, dim3(\2).y)"),
}
MUTANTS_OF_PROGRAM = 2
SECONDS_FOR_RUN = 8
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


def mutate(sources: Path, folder: Path, seed: int, count: int) -> None:
    """'sources' lists programs of one file, a line each. Each is kept clean too."""
    dice = random.Random(seed)
    texts = [Path(name).read_text(errors="replace") for name in sources.read_text().splitlines()]
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(dice.sample(texts, min(count, len(texts)))):
        (folder / f"{number:03}-clean.cu").write_text(text)
        code = COMMENT.sub(lambda found: " " * len(found[0]), text)
        places = {name: list(re.finditer(form, code)) for name, (form, _) in FAULTS.items()}
        kinds = [name for name in FAULTS if places[name]]
        for name in dice.sample(kinds, min(MUTANTS_OF_PROGRAM, len(kinds))):
            at = dice.choice(places[name])
            (folder / f"{number:03}-{name}.cu").write_text(
                text[: at.start()] + at.expand(FAULTS[name][1]) + text[at.end() :]
            )


def verdict_of(source: Path, flag: str) -> str:
    """The first tool that objects, or 'clean'. Empty if that is not known."""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "program"
        build = ["nvcc", "-arch=native", "-w", flag, "-o", str(program), str(source)]
        if subprocess.run(build, capture_output=True, check=False).returncode:
            return ""
        uses_blocks = re.search("__shared__|__syncthreads", source.read_text())
        for tool in TOOLS if uses_blocks else ["memcheck"]:
            output = subprocess.run(
                ["timeout", "-s", "KILL", str(SECONDS_FOR_RUN), "compute-sanitizer"]
                + [f"--tool={tool}", "--print-limit=1", "--show-backtrace=no", *TOOLS[tool]]
                + ["--report-api-errors=no", str(program)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=scratch,
                check=False,
            ).stdout
            if re.search(rb"=== (Invalid |Barrier error|\w+: Race reported)", output):
                return tool
            if not re.search(rb"SUMMARY: 0 ", output):
                return ""
    return "clean"


def run_programs(folder: Path, verdicts: Path) -> None:
    found: dict[str, str] = {}

    def run_family(clean: Path) -> None:
        found[clean.name] = verdict_of(clean, "-O3")
        for source in folder.glob(clean.name.replace("clean", "*")):
            if source != clean and found[clean.name] == "clean":
                verdict = verdict_of(source, "-O3")
                found[source.name] = verdict_of(source, "-G") if verdict == "clean" else verdict

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for _ in pool.map(run_family, sorted(folder.glob("*-clean.cu"))):
            verdicts.write_text(json.dumps(found.copy(), indent=1))


def judge_programs(folder: Path, verdicts: Path, program: str, arch: str) -> int:
    """Returns 1 if too few faults are found, or a clean program has an error."""
    checks = ",".join(["-*", *(f"rure-{name}" for name in CHECKS)])
    counts: Counter[tuple[str, str]] = Counter()
    for name, verdict in sorted(json.loads(verdicts.read_text()).items()):
        if not verdict:
            continue
        done = subprocess.run(
            [program, folder / name, f"--arch={arch}", f"--checks={checks}"]
            + ["--no-fixes", "--format=json"],
            capture_output=True,
            check=False,
        )
        findings = json.loads(done.stdout)["findings"]
        errors = [each["message"] for each in findings if each["severity"] == "error"]
        worst = "error" if errors else "warning" if findings else "nothing"
        if verdict == "clean" and errors and all(map(BEYOND_SANITIZER.search, errors)):
            worst = "unseen"
        label = "clean" if verdict == "clean" else "flagged"
        counts[label, worst] += 1
        if (label, worst) in (("clean", "error"), ("flagged", "nothing")):
            print(f"{name}: sanitizer {verdict}, rure-tidy {errors}")
    for (label, worst), count in sorted(counts.items()):
        print(f"{label}, {worst}: {count}")
    hits = counts["flagged", "error"] + counts["flagged", "warning"]
    too_few = hits < LEAST_SHARE_FOUND * (hits + counts["flagged", "nothing"])
    return int(too_few or counts["clean", "error"] > 0)
