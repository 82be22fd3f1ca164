"""The build backend (PEP 517). It takes the wheel that was made of these very
sources, if pip can get it, and otherwise builds one."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import release


class UnsupportedOperation(Exception):
    pass


def outer_environment() -> dict[str, str]:
    """A front end hides pip and every other package from its backend with these."""
    hiding = {"PYTHONPATH", "PYTHONNOUSERSITE", "PIP_BUILD_TRACKER", "PIP_REQ_TRACKER"}
    return {name: value for name, value in os.environ.items() if name not in hiding}


def is_of_these_sources(wheel: Path) -> bool:
    stamp = zipfile.Path(wheel, f"rure_tidy-{release.version()}.dist-info/{release.DIGEST_FILE}")
    return stamp.exists() and stamp.read_text() == release.digest()


def download(folder: Path) -> Path | None:
    pinned = f"rure-tidy=={release.version()}"
    pip = [sys.executable, "-m", "pip", "download", "--only-binary=:all:", "--no-deps"]
    subprocess.run([*pip, "--dest", folder, pinned], env=outer_environment(), check=False)
    return next(filter(is_of_these_sources, folder.glob("*.whl")), None)


def build() -> Path:
    print("No wheel of these sources is at hand, so one is built, which takes minutes.", flush=True)
    script = release.ROOT / "scripts/package"
    if subprocess.run([script, "--wheel"], env=outer_environment(), check=False).returncode:
        sys.exit("rure-tidy was not built. To use a wheel, name its folder in PIP_FIND_LINKS.")
    return next((release.ROOT / "build/packages").glob("*.whl"))


def build_wheel(
    wheel_directory: str,
    config_settings: object = None,
    metadata_directory: str | None = None,
) -> str:
    built_here = filter(is_of_these_sources, (release.ROOT / "build/packages").glob("*.whl"))
    with tempfile.TemporaryDirectory() as folder:
        wheel = next(built_here, None) or download(Path(folder)) or build()
        shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("rure-tidy has no source package; install it from git")
