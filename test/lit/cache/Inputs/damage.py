"""Changes a byte of every other entry, and cuts the rest short."""

import sys
from pathlib import Path

entries = sorted(Path(sys.argv[1]).glob("llvmcache-*"), key=lambda e: e.stat().st_size)
assert len(entries) > 4
for index, entry in enumerate(entries):
    data = bytearray(entry.read_bytes())
    if index % 2 and data:
        data[len(data) // 2] ^= 1
    else:
        del data[len(data) // 2 :]
    entry.write_bytes(data)
