"""race.py CACHE EXPECTED COMMAND...: kills one run, then starts three at once."""

import os
import subprocess
import sys
import time
from pathlib import Path

cache, expected, *command = sys.argv[1:]
# A killed run cannot remove its temporary files.
os.environ["TMPDIR"] = os.getcwd()

first = subprocess.Popen(command)
while first.poll() is None and not list(Path(cache).glob("*.lock")):
    time.sleep(0.005)
children = [
    int(pid)
    for task in Path(f"/proc/{first.pid}/task").iterdir()
    for pid in (task / "children").read_text().split()
]
assert children
for pid in [first.pid, *children]:
    os.kill(pid, 9)
first.wait()

runs = [
    subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    for _ in range(3)
]
for run in runs:
    assert run.communicate()[0] == Path(expected).read_bytes()
