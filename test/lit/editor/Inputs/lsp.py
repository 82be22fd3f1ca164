"""A small language client that keeps its buffers as an editor does."""

import json
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Only a hang takes this long.
PATIENCE_SECONDS = 300

CAPABILITIES: Json = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
        "hover": {"contentFormat": ["markdown"]},
    },
    "workspace": {"inlayHint": {"refreshSupport": True}},
}


class Client:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.texts: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}
        # All that the server has sent and a wait has passed over.
        self.seen: list[Json] = []
        self.codec, self.unit = "utf-16-le", 2
        self._last_id = 0
        self._inbox: queue.Queue[Json | None] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self._inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self._inbox.put(None)

    def send(self, **fields: object) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **fields}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait(self, wanted: Callable[[Json], bool], since: int = 0) -> Json:
        """The first such message from seen[since] on."""
        while True:
            for message in self.seen[since:]:
                if wanted(message):
                    return message
            since = len(self.seen)
            received = self._inbox.get(timeout=PATIENCE_SECONDS)
            assert received, "the server has gone"
            self.seen.append(received)
            if "id" in received and "method" in received:
                self.send(id=received["id"], result=None)

    def notify(self, method: str, params: Json | None = None) -> None:
        self.send(method=method, params=params)

    def call(self, method: str, params: Json | None = None) -> Json:
        self._last_id += 1
        self.send(id=self._last_id, method=method, params=params)
        return self.wait(lambda m: m.get("id") == self._last_id and "method" not in m, len(self.seen))

    def initialize(self, capabilities: Json = CAPABILITIES, **options: object) -> Json:
        reply = self.call("initialize", {"capabilities": capabilities, "initializationOptions": options})
        if "result" in reply:
            if reply["result"]["capabilities"].get("positionEncoding") == "utf-8":
                self.codec, self.unit = "utf-8", 1
            self.notify("initialized", {})
        return reply

    def shut_down(self) -> int:
        self.call("shutdown")
        self.notify("exit")
        return self.process.wait(PATIENCE_SECONDS)

    def position(self, file: Path, offset: int) -> Json:
        before = self.texts[file][:offset]
        line = before.rpartition("\n")[2]
        return {"line": before.count("\n"), "character": len(line.encode(self.codec)) // self.unit}

    def offset(self, file: Path, position: Json) -> int:
        *above, line = self.texts[file].split("\n")[: position["line"] + 1]
        before = line.encode(self.codec)[: position["character"] * self.unit].decode(self.codec)
        return sum(len(each) + 1 for each in above) + len(before)

    def text_in(self, file: Path, span: Json) -> str:
        return self.texts[file][self.offset(file, span["start"]) : self.offset(file, span["end"])]

    def open(self, file: Path) -> None:
        self.texts[file], self.versions[file] = file.read_bytes().decode("utf-8-sig"), 1
        item = {"uri": file.as_uri(), "languageId": "cpp", "version": 1, "text": self.texts[file]}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def splice(self, file: Path, begin: int, end: int, text: str) -> None:
        span = {"start": self.position(file, begin), "end": self.position(file, end)}
        self.texts[file] = self.texts[file][:begin] + text + self.texts[file][end:]
        self.versions[file] += 1
        item = {"uri": file.as_uri(), "version": self.versions[file]}
        self.notify("textDocument/didChange", {"textDocument": item, "contentChanges": [{"range": span, "text": text}]})

    def replace(self, file: Path, old: str, new: str) -> None:
        begin = self.texts[file].index(old)
        self.splice(file, begin, begin + len(old), new)

    def tell(self, method: str, file: Path) -> None:
        self.notify("textDocument/" + method, {"textDocument": {"uri": file.as_uri()}})

    def ask(self, method: str, file: Path, **params: object) -> Any:
        return self.call("textDocument/" + method, {"textDocument": {"uri": file.as_uri()}, **params})["result"]

    def notification(self, method: str, file: Path, since: int = 0) -> Json:
        """The parameters of the first about the file's present version."""
        wanted = (file.as_uri(), self.versions[file])
        params: Json = self.wait(
            lambda m: m.get("method") == method and (m["params"]["uri"], m["params"].get("version")) == wanted, since
        )["params"]
        return params

    def analysed(self, file: Path, since: int = 0) -> bool:
        """Waits for rure-clangd's analysis, and tells whether it was complete."""
        complete = bool(self.notification("$/rure/analysed", file, since)["complete"])
        if not complete:
            print("incomplete:", self.published(file)[-1:], file=sys.stderr)
        return complete

    def published(self, file: Path, since: int = 0) -> list[list[Json]]:
        """Each set of diagnostics that the file has been given."""
        return [
            m["params"]["diagnostics"]
            for m in self.seen[since:]
            if m.get("method") == "textDocument/publishDiagnostics" and m["params"]["uri"] == file.as_uri()
        ]
