"""Edits a small project through rure-clangd."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lsp import CAPABILITIES, PATIENCE_SECONDS, Client, Json

root = Path(sys.argv[1]).resolve()
source, header, alone = root / "fill.cu", root / "include/scale.cuh", root / "include/alone.cuh"
scratch = root / "scratch"


def start(*options: str, capabilities: Json = CAPABILITIES) -> Client:
    editor = Client(
        ["rure-clangd", "--log=error", "--background-index=false", *options],
        {**os.environ, "TMPDIR": str(scratch)},
    )
    editor.initialize(capabilities)
    return editor


def ours(diagnostics: list[Json]) -> list[Json]:
    return [each for each in diagnostics if each["source"] == "rure-tidy"]


def findings(editor: Client, file: Path) -> list[tuple[str | None, str]]:
    """Each one's check, and the text that it underlines."""
    return [(each.get("code"), editor.text_in(file, each["range"])) for each in ours(editor.published(file)[-1])]


def clangd_errors(editor: Client, file: Path) -> list[str]:
    # The answer comes after the diagnostics of a file that was just opened.
    editor.ask("documentSymbol", file)
    return [each["code"] for each in editor.published(file)[-1] if each["source"] == "clang" and each["severity"] == 1]


def hover(editor: Client, before: str) -> str:
    at = editor.position(source, editor.texts[source].index(before))
    return str(editor.ask("hover", source, position=at)["contents"]["value"])


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def processes(word: str) -> list[int]:
    """Those of this test that have the word in their command."""
    found = []
    for directory in Path("/proc").glob("[0-9]*"):
        try:
            is_ours = f"TMPDIR={scratch}".encode() in (directory / "environ").read_bytes()
            if is_ours and word.encode() in (directory / "cmdline").read_bytes():
                found.append(int(directory.name))
        except OSError:
            continue
    return found


def stall_an_analysis(editor: Client, file: Path) -> None:
    """Makes an edit that no cache knows, and stops a compiler that works on it."""
    for _ in range(10):
        end = len(editor.texts[file])
        editor.splice(file, end, end, f"int Edit{time.time_ns()};\n")
        retry = time.monotonic() + 20
        while time.monotonic() < retry:
            for compiler in processes("--frontend"):
                with suppress(ProcessLookupError):
                    os.kill(compiler, signal.SIGSTOP)
                if compiler in processes("--frontend"):
                    return
            time.sleep(0.01)
    raise AssertionError("no compiler was started")


def opening_shows_findings_and_no_false_error(editor: Client) -> None:
    editor.open(source)
    assert editor.analysed(source)
    assert clangd_errors(editor, source) == []
    assert findings(editor, source) == [("rure-block-size", "fill")]


def resource_usage_joins_clangds_answers(editor: Client) -> None:
    for word in ["fill(float", "fill<<<4"]:
        text = hover(editor, word)
        assert "int Count" in text and "sm_80: " in text and " registers, 256 bytes of shared memory" in text, text
    assert "registers" not in hover(editor, "Tile[64]")
    text = hover(editor, "scale<1>")
    assert "is valid for 1 <= Rows <= 512 (threads per block)" in text, text
    whole = {"start": editor.position(source, 0), "end": editor.position(source, len(editor.texts[source]))}
    hints = [
        (editor.texts[source][: editor.offset(source, each["position"])][-9:], each["label"])
        for each in editor.ask("inlayHint", source, range=whole)
    ]
    assert ("4, 256>>>", "occupancy 100%") in hints and (", 2048>>>", "occupancy 0%") in hints, hints
    assert any("Count" in str(label) for _, label in hints), hints
    assert any(each.get("method") == "workspace/inlayHint/refresh" for each in editor.seen)


def half_typed_code_keeps_and_moves_findings(editor: Client) -> None:
    since = len(editor.seen)
    editor.replace(source, "void run(", "void 😀 half(\r\nvoid run(")
    editor.replace(source, "*/ fill", "😀 */ fill")
    assert not editor.analysed(source)
    wait_until(lambda: clangd_errors(editor, source))
    assert findings(editor, source) == [("rure-block-size", "fill")]
    assert all(ours(each)[0]["code"] == "rure-block-size" for each in editor.published(source, since))
    assert "before the last edit" in hover(editor, "fill(float")

    since = len(editor.seen)
    editor.tell("didSave", source)
    assert not editor.analysed(source, since)
    assert ours(editor.published(source)[-1])[-1]["message"].startswith("not analysed in full: ")


def stale_work_delays_nothing_and_is_dropped(editor: Client) -> None:
    since = len(editor.seen)
    editor.replace(source, "void 😀 half(\r\n", "")
    stall_an_analysis(editor, source)
    assert "int Count" in hover(editor, "fill(float")
    stale = editor.versions[source]
    editor.replace(source, "2048", "1024")
    assert editor.analysed(source)
    assert findings(editor, source) == []
    done = [each["params"] for each in editor.seen[since:] if each.get("method") == "$/rure/analysed"]
    assert stale not in [each["version"] for each in done], done


def a_crash_leaves_clangd_working(editor: Client) -> None:
    stall_an_analysis(editor, source)
    # Those that wait for a task too, which must then be replaced.
    for worker in processes("--worker"):
        with suppress(ProcessLookupError):
            os.kill(worker, signal.SIGTERM)
    assert not editor.analysed(source)
    assert "int Count" in hover(editor, "fill(float")
    wait_until(lambda: not clangd_errors(editor, source) and ours(editor.published(source)[-1]))
    assert "the analysis crashed" in ours(editor.published(source)[-1])[0]["message"]


def a_header_goes_through_its_includer_or_alone(editor: Client) -> None:
    editor.tell("didClose", source)
    editor.open(header)
    editor.replace(header, "1, Threads>>>", "1, Threads * 4>>>")
    assert editor.analysed(header)
    assert findings(editor, header) == [("rure-block-size", "scale")]
    assert clangd_errors(editor, header) == []
    # On disk, the source still has its own fault.
    assert [each["code"] for each in editor.published(source)[-1]] == ["rure-block-size"]

    editor.open(alone)
    assert editor.analysed(alone)
    assert findings(editor, alone) == [("rure-block-size", "alone")]
    editor.tell("didClose", header)
    editor.ask("documentSymbol", alone)
    assert editor.published(header)[-1] == editor.published(source)[-1] == []


def shutdown_leaves_nothing(editor: Client) -> None:
    stall_an_analysis(editor, alone)
    assert editor.shut_down() == 0
    wait_until(lambda: not processes(""))
    assert not list(scratch.glob("rure*"))


def utf8_positions_and_being_killed() -> None:
    editor = start(capabilities={"general": {"positionEncodings": ["utf-8"]}})
    assert editor.codec == "utf-8"
    editor.open(source)
    editor.replace(source, "2048", "4096")
    assert editor.analysed(source)
    assert findings(editor, source) == [("rure-block-size", "fill")]
    assert "4096 threads" in ours(editor.published(source)[-1])[0]["message"]

    stall_an_analysis(editor, source)
    editor.process.kill()
    editor.process.wait()
    wait_until(lambda: not processes(""))
    assert not list(scratch.glob("rure*"))


def missing_tools_are_named() -> None:
    editor = Client(["rure-clangd", "--clangd=no-such-clangd"])
    assert "there is no 'no-such-clangd' on PATH" in editor.initialize()["error"]["message"]
    assert editor.process.wait() == 2

    editor = start(f"--cuda-path={scratch}")
    editor.open(alone)
    complaint = editor.wait(lambda message: message.get("method") == "window/showMessage")
    assert "toolkit" in complaint["params"]["message"], complaint
    assert not editor.analysed(alone)
    assert "toolkit" in ours(editor.published(alone)[-1])[0]["message"]
    assert editor.shut_down() == 0


scratch.mkdir()
source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
session = start()
opening_shows_findings_and_no_false_error(session)
resource_usage_joins_clangds_answers(session)
half_typed_code_keeps_and_moves_findings(session)
stale_work_delays_nothing_and_is_dropped(session)
a_crash_leaves_clangd_working(session)
a_header_goes_through_its_includer_or_alone(session)
shutdown_leaves_nothing(session)
utf8_positions_and_being_killed()
missing_tools_are_named()
