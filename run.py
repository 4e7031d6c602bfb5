#!/usr/bin/env python3
"""Set vistdesk up in .venv, then start it. Needs only Python's standard library.

python3 run.py             open the window
python3 run.py ARGS...     the same as `vistdesk ARGS...`
python3 run.py test [...]  run the tests; the rest goes to pytest
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TESTED = Path("packaging", "constraints.txt")
TORCH = "2.13.0"
TORCH_BUILDS = "https://download.pytorch.org/whl/"


def has_nvidia_card() -> bool:
    program = shutil.which("nvidia-smi")
    return bool(program and b"GPU" in subprocess.run([program, "-L"], capture_output=True, check=False).stdout)


def torch_attempts(platform: str, nvidia: bool) -> list[list[str]]:
    """The arguments to `pip install` that give the right torch, in the order to try them.

    The default build has CUDA on Linux (several GB), none on Windows, and MPS on macOS.
    """
    if platform == "linux" and not nvidia:
        build = "cpu"
    elif platform == "win32" and nvidia:
        build = "cu130"
    else:
        return [[f"torch=={TORCH}"]]
    # The label matches no other build. A mirror or wheel folder that pip is set up with may have it already.
    wanted = f"torch=={TORCH}+{build}"
    return [[wanted], [wanted, "--index-url", TORCH_BUILDS + build]]


def pip_install(*arguments: str, quiet: bool = False) -> bool:
    # Standard output is kept for vistdesk's own results.
    output = subprocess.DEVNULL if quiet else sys.stderr
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    return subprocess.run(command, cwd=ROOT, stdout=output, stderr=output, check=False).returncode == 0


def set_up(for_tests: bool) -> None:
    """Install whatever is missing. With nothing changed, it does nothing and needs no network."""
    recipe = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes() + (ROOT / TESTED).read_bytes()
    digest = hashlib.sha256(recipe).hexdigest()
    stamp = VENV / "vistdesk-installed"
    installed = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if digest in installed and (not for_tests or "dev" in installed):
        return
    if not installed:
        print("Setting vistdesk up in .venv. This happens once, and takes a few minutes.", file=sys.stderr)
        if subprocess.run([sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr, check=False).returncode:
            sys.exit(f"Error: {VENV} could not be made. On Debian or Ubuntu: sudo apt install python3-venv")
        print(f"Installing torch {TORCH}.", file=sys.stderr)
        *first, last = torch_attempts(sys.platform, has_nvidia_card())
        if not (any(pip_install(*attempt, quiet=True) for attempt in first) or pip_install(*last)):
            sys.exit("Error: torch could not be installed; pip's reason is above. Set-up needs the internet.")
    if not pip_install("--constraint", str(TESTED), "--editable", ".[dev]" if for_tests else "."):
        sys.exit("Error: vistdesk could not be installed; pip's reason is above. Set-up needs the internet.")
    stamp.write_text(f"{digest} dev" if for_tests else digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Error: vistdesk needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    for_tests = arguments[:1] == ["test"]
    set_up(for_tests)
    if for_tests:
        os.chdir(ROOT)
    # -P keeps files in the user's current folder from being imported in place of libraries.
    command = [str(PYTHON), "-P", "-m", *(["pytest", *arguments[1:]] if for_tests else ["vistdesk", *arguments])]
    if os.name != "nt":  # on Windows, exec would not wait for the new program
        os.execv(command[0], command)
    return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
