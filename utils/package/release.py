"""release.py version|digest: says which rure-tidy this checkout builds."""

import hashlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The file in a wheel's .dist-info that holds the digest.
DIGEST_FILE = "source-digest.txt"


def version() -> str:
    project = (ROOT / "CMakeLists.txt").read_text(encoding="utf-8")
    return str(re.findall(r"project\(rure-tidy VERSION (\S+)", project)[0])


def digest() -> str:
    """Of all that goes into the programs. The commits after a release share its version."""
    files = [ROOT / "CMakeLists.txt"]
    for folder in ["cmake", "docs/checks", "include", "lib", "tools"]:
        files += (ROOT / folder).rglob("*")
    total = hashlib.sha256()
    for file in sorted(files):
        if file.is_file() and file.suffix != ".pyc":
            total.update(bytes(file.relative_to(ROOT)) + b"\0")
            total.update(hashlib.sha256(file.read_bytes()).digest())
    return total.hexdigest()


if __name__ == "__main__":
    print({"version": version, "digest": digest}[sys.argv[1]]())
