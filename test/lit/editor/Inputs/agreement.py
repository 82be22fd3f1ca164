"""Compares the three front ends on one project, and applies a quick fix."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lsp import Client, Json


class Said(NamedTuple):
    file: Path
    line: int
    column: int
    message: str


class Finding(NamedTuple):
    said: Said
    severity: str
    check: str
    notes: list[Said]


# The text of each file that the safe fixes change.
Fixed = dict[Path, str]

root, plugin = Path(sys.argv[1]).resolve(), sys.argv[2]
build, source = root / "build", root / "src/main.cu"
files = [root / "include/tiles.cuh", source, root / "src/solver.cu"]
originals = {file: file.read_text() for file in files}


def run(*command: str | Path, status: int) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == status, done
    return done.stdout


def from_command_line() -> tuple[list[Finding], Fixed]:
    def said(note: Json) -> Said:
        return Said(Path(note["file"]), note["line"], note["column"], note["message"])

    findings, fixed = [], {}
    for each in json.loads(run("rure-tidy", "-p", build, source, "--format=json", status=1))["findings"]:
        findings.append(Finding(said(each), each["severity"], each["check"], [said(note) for note in each["notes"]]))
        first, fix_text = findings[-1].said, ""
        for edit in (edit for fix in each["fixes"] if fix["safe"] for edit in fix["edits"]):
            text = originals[Path(edit["file"])]
            fixed[Path(edit["file"])] = text[: edit["offset"]] + edit["text"] + text[edit["offset"] + edit["length"] :]
            fix_text = f", fixed by '{edit['text']}'"
        where = f"{first.file.relative_to(root)}:{first.line}:{first.column}"
        print(f"all three: {where}: {each['severity']} [{each['check']}]{fix_text}")
    return findings, fixed


def from_plugin() -> tuple[list[Finding], Fixed]:
    command: list[str | Path] = ["clang-tidy", "--load=" + plugin, "-p", build, source]
    findings: list[Finding] = []
    pattern = r"^(?:(.+):(\d+):(\d+): )?(error|warning|note): (.*?)(?: \[([a-z-]+)\])?$"
    for file, line, column, severity, message, check in re.findall(pattern, run(*command, status=1), re.MULTILINE):
        assert file, message
        said = Said((build / file).resolve(), int(line), int(column), message)
        if severity == "note":
            findings[-1].notes.append(said)
        else:
            findings.append(Finding(said, severity, check, []))
    run(*command, "--fix", status=0)
    fixed = {file: file.read_text() for file in files if file.read_text() != originals[file]}
    for file in fixed:
        file.write_text(originals[file])
    return findings, fixed


def shown(editor: Client) -> list[Finding]:
    def said(uri: str, span: Json, message: str) -> Said:
        file = Path(unquote(uri.removeprefix("file://")))
        return Said(file, span["start"]["line"] + 1, span["start"]["character"] + 1, message)

    return [
        Finding(
            said(file.as_uri(), each["range"], each["message"]),
            {1: "error", 2: "warning"}[each["severity"]],
            each["code"],
            [said(n["location"]["uri"], n["location"]["range"], n["message"]) for n in each.get("relatedInformation", [])],
        )
        for file in files
        for each in editor.published(file)[-1]
        # An error of clangd's own would be a false one.
        if each["source"] == "rure-tidy" or each["severity"] == 1
    ]


def from_editor(editor: Client) -> tuple[list[Finding], Fixed]:
    solver = files[-1]
    editor.open(source)
    assert editor.analysed(source)
    editor.call("textDocument/documentSymbol", {"textDocument": {"uri": source.as_uri()}})
    findings = shown(editor)

    editor.open(solver)
    assert editor.analysed(solver)
    error = next(each for each in editor.published(solver)[-1] if each["code"] == "rure-register-limit")
    actions = editor.ask("codeAction", solver, range=error["range"], context={"diagnostics": [error]})
    (action,) = [each for each in actions if each.get("isPreferred")]
    assert action["diagnostics"] == [error], action
    print("quick fix:", action["title"])
    since = len(editor.seen)
    (edit,) = action["edit"]["changes"][solver.as_uri()]
    span = edit["range"]
    editor.splice(solver, editor.offset(solver, span["start"]), editor.offset(solver, span["end"]), edit["newText"])
    assert editor.analysed(source, since)
    print("cleared:", *{each.check for each in findings} - {each.check for each in shown(editor)})
    return findings, {solver: editor.texts[solver]}


database = (build / "compile_commands.json.in").read_text().replace("@BUILD@", str(build))
(build / "compile_commands.json").write_text(database)
expected = from_command_line()
found = from_plugin()
assert (sorted(found[0]), found[1]) == expected, found
client = Client(["rure-clangd", "--log=error", "--background-index=false"])
client.initialize()
found = from_editor(client)
assert found == expected, found
assert client.shut_down() == 0
