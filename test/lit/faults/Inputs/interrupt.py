"""Runs a command on a terminal, and types Ctrl-C once it shows its progress."""

import os
import pty
import re
import signal
import sys
import time
from pathlib import Path


def processes_naming(text):
    found = []
    for entry in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if text.encode() in entry.read_bytes():
                found.append(entry)
        except OSError:
            pass
    return found


pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp(sys.argv[1], sys.argv[1:])

signal.alarm(300)
shown = b""
while not re.search(rb"rure-tidy: compiling, \d+ of \d+", shown):
    shown += os.read(terminal, 4096)
scratch = os.environ["TMPDIR"] + "/"
while not processes_naming(scratch):
    time.sleep(0.01)

os.write(terminal, b"\x03")
assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGINT
# One that was left would wait on its pipe until the alarm.
while processes_naming(scratch):
    time.sleep(0.01)
