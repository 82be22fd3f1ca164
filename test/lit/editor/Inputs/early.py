"""Edits a project that nvcc builds, and prints what each stage shows."""

import json
import sys
from pathlib import Path

from lsp import Client

root = Path(sys.argv[1]).resolve()
main, reader, header = root / "main.cu", root / "reader.cu", root / "size.h"
entries = [{"directory": str(root), "file": each.name, "command": f"nvcc -arch=sm_80 -c {each.name}"} for each in (main, reader)]
(root / "compile_commands.json").write_text(json.dumps(entries))
editor = Client(["rure-clangd", "--log=error", "--background-index=false"])
editor.initialize()


def show_stages(what: str) -> None:
    for stage, method in (("early", "$/rure/analysedEarly"), ("full", "$/rure/analysed")):
        editor.notification(method, main)
        errors = {each["code"] for each in editor.published(main)[-1] if each["severity"] == 1}
        print(f"{what}, {stage}:", *sorted(errors))


editor.open(main)
show_stages("opened")
editor.replace(main, "<<<1, 256>>>", "<<<dim3(1, 70000), 128>>>")
show_stages("edited")

editor.open(reader)
assert editor.analysed(reader)
editor.open(header)
since = len(editor.seen)
editor.replace(header, "64", "2048")
# The sources are analysed in the order of their paths, so main.cu would come first.
first = editor.wait(lambda message: message.get("method") == "$/rure/analysed", since)
print("after the header:", first["params"]["uri"].rpartition("/")[2])
assert editor.shut_down() == 0
