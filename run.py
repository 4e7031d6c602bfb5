#!/usr/bin/env python3
"""Set vistdesk up in .venv, then start it. Needs only Python's standard library.

python3 run.py             open the window
python3 run.py ARGS...     the same as `vistdesk ARGS...`
python3 run.py test [...]  run the tests; the rest goes to pytest
"""

from __future__ import annotations  # a Python as old as 3.7 must get far enough to be told so

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PREVIOUS = ROOT / ".venv-previous"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "vistdesk-installed"
TESTED = Path("packaging", "constraints.txt")
TORCH = "2.13.0"
TORCH_BUILDS = "https://download.pytorch.org/whl/"

# What the tested torch and Qt are built for.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
OLDEST_MACOS = 14
OLDEST_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}

PIP_FAILURES = (
    (
        "Missing dependencies for SOCKS support",
        "pip cannot use this computer's SOCKS proxy. Give an HTTP proxy in HTTPS_PROXY, and unset ALL_PROXY.",
    ),
    ("No space left on device|not enough space on the disk", "the disk is full, or the temporary folder is."),
    ("CERTIFICATE_VERIFY_FAILED", "pip does not trust the server's certificate. Name your network's own in PIP_CERT."),
    ("ProxyError", "this computer's proxy is down, or refused. Check HTTPS_PROXY and ALL_PROXY."),
    (
        r"(40[137]) Client Error[^\n]* for url: \w+://(?:[^/\s]*@)?([^/\s]+)",
        r"\2 answered HTTP \1. A firewall or a mirror may be refusing it; `pip config list` shows the mirrors.",
    ),
    (r"too many (5\d\d) error|(429|5\d\d) (?:Client|Server) Error", r"the server answered HTTP \1\2. Try again later."),
    (
        "NewConnectionError|NameResolutionError|ConnectTimeoutError|ReadTimeoutError|ConnectionResetError",
        "the server could not be reached. Set-up needs the internet.",
    ),
    (r"No matching distribution found for (\S+)", r"no build of \1 is on offer for this Python and system."),
)
"""What pip's log holds, and what that means. The first that is found counts."""


class System(NamedTuple):
    platform: str
    machine: str
    python: tuple[int, ...]
    version: tuple[int, ...]
    """Of macOS, or of Linux's glibc. Empty without either."""
    oddity: str = ""
    """What sets this Python apart from the usual 64-bit CPython."""


class Card(NamedTuple):
    capability: float
    driver: int


def this_system() -> System:
    version = platform.mac_ver()[0]
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        version = platform.libc_ver()[1]
    oddities = {
        "32-bit": sys.maxsize < 2**32,
        "free-threaded": sysconfig.get_config_var("Py_GIL_DISABLED"),
        platform.python_implementation(): sys.implementation.name != "cpython",
    }
    oddity = next((name for name, holds in oddities.items() if holds), "")
    numbers = tuple(map(int, re.findall(r"\d+", version)[:2]))
    return System(sys.platform, platform.machine(), sys.version_info[:2], numbers, oddity)


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def obstacle(system: System) -> str:
    """Why vistdesk cannot be installed, where that is known beforehand."""
    if not OLDEST_PYTHON <= system.python <= NEWEST_PYTHON:
        return (
            f"vistdesk needs Python {dotted(OLDEST_PYTHON)} to {dotted(NEWEST_PYTHON)}, and this is "
            f"{dotted(system.python)}. Start run.py with one of those."
        )
    if system.oddity:
        return f"torch and Qt are not built for a {system.oddity} Python. Start run.py with the usual 64-bit one."
    if system.platform == "darwin" and system.machine != "arm64":
        return "torch is no longer built for Intel Macs. On Apple silicon, start run.py with a Python for arm64."
    # A Python built for older systems is told 10.16 by every newer one.
    if system.platform == "darwin" and system.version < (OLDEST_MACOS,) and system.version != (10, 16):
        return f"torch needs macOS {OLDEST_MACOS} or newer, and this is {dotted(system.version)}."
    if system.platform == "linux":
        if system.machine not in OLDEST_GLIBC:
            return f"torch and Qt are not built for {system.machine} processors."
        if system.version < OLDEST_GLIBC[system.machine]:
            return (
                f"Qt on {system.machine} needs a Linux with glibc {dotted(OLDEST_GLIBC[system.machine])} or newer, "
                f"and this one has {dotted(system.version) or 'another C library'}."
            )
    return ""


def output_of(*command: str) -> str:
    """Empty if the program is missing or fails."""
    try:
        return subprocess.run(command, capture_output=True, check=True, timeout=60).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError):
        return ""


def nvidia_cards() -> list[Card]:
    program = shutil.which("nvidia-smi")
    if not program:
        return []
    listed = output_of(program, "--query-gpu=compute_cap,driver_version", "--format=csv,noheader")
    cards = [Card(float(capability), int(driver)) for capability, driver in re.findall(r"(\d+\.\d+), (\d+)", listed)]
    # An old driver does not know the question. Its card may work once it has been updated.
    return cards or ([Card(5.0, 0)] if "GPU" in output_of(program, "-L") else [])


def torch_build(system: str, cards: list[Card]) -> str:
    """The label of the build that suits, or none for the default: CUDA 13 on Linux, the CPU on Windows, MPS on macOS.

    CUDA 13 has kernels from capability 7.5 on and needs driver 580. CUDA 12.6 has them from 5.0 to 9.0.
    """
    cards = [card for card in cards if card.capability >= 5]
    if system == "darwin" or not cards:
        return "cpu" if system == "linux" else ""
    if max(cards).capability < 10 and any(card.capability < 7.5 or card.driver < 580 for card in cards):
        return "cu126"
    return "" if system == "linux" else "cu130"


def pip_install(*arguments: str, quiet: bool = False) -> str:
    """Gives the cause of its failure, or nothing. Only pip's log tells a refusal from a missing package."""
    output = subprocess.DEVNULL if quiet else sys.stderr  # standard output is kept for vistdesk's own results
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "pip.log")
        command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--log", str(log), *arguments]
        if subprocess.run(command, cwd=ROOT, stdout=output, stderr=output, check=False).returncode == 0:
            return ""
        return cause_in(log.read_text("utf-8", "replace") if log.exists() else "")


def cause_in(log: str) -> str:
    for pattern, cause in PIP_FAILURES:
        found = re.search(pattern, log)
        if found:
            return found.expand(cause)
    return "pip's reason is above."


def install_torch() -> None:
    """Alone, since an old pip rejects the copies of its dependencies that PyTorch's index holds."""
    build = torch_build(sys.platform, nvidia_cards())
    if not build:
        return
    print(f"Installing torch {TORCH}+{build}.", file=sys.stderr)
    # The label matches no other build. A mirror or wheel folder that pip is set up with may have it already.
    wanted = "--no-deps", f"torch=={TORCH}+{build}"
    cause = pip_install(*wanted, quiet=True) and pip_install(*wanted, "--index-url", TORCH_BUILDS + build)
    if cause:
        sys.exit(f"Error: torch could not be installed: {cause}")


def install(is_new: bool, for_tests: bool) -> None:
    if is_new:
        print("Setting vistdesk up in .venv. This happens once, and takes a few minutes.", file=sys.stderr)
        if subprocess.run([sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr, check=False).returncode:
            sys.exit(f"Error: {VENV} could not be made. On Debian or Ubuntu: sudo apt install python3-venv")
        install_torch()
    cause = pip_install("--constraint", str(TESTED), "--editable", ".[dev]" if for_tests else ".")
    if cause:
        sys.exit(f"Error: vistdesk could not be installed: {cause}")


def kind_of(python: str) -> str:
    """Two Pythons of one kind can use the same packages. Empty for one that does not run."""
    question = "import platform, sysconfig; print(platform.machine(), sysconfig.get_config_var('EXT_SUFFIX'))"
    return output_of(python, "-I", "-c", question)


def install_afresh(for_tests: bool) -> None:
    """In place of another Python's environment, which comes back if this fails."""
    print(".venv was made by another Python, so it is made anew.", file=sys.stderr)
    shutil.rmtree(PREVIOUS, ignore_errors=True)
    try:
        VENV.rename(PREVIOUS)
    except OSError as error:
        sys.exit(f"Error: {VENV} cannot be replaced: {error.strerror}. Close vistdesk, and try again.")
    try:
        install(True, for_tests)
    except BaseException:
        shutil.rmtree(VENV, ignore_errors=True)
        PREVIOUS.rename(VENV)
        raise


def set_up(for_tests: bool) -> None:
    """Install whatever is missing. With nothing changed, it does nothing and needs no network."""
    recipe = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes() + (ROOT / TESTED).read_bytes()
    digest = hashlib.sha256(recipe).hexdigest()
    kind, problem = kind_of(str(PYTHON)), obstacle(this_system())
    installed = STAMP.read_text().split() if kind and STAMP.exists() else []
    is_foreign = VENV.exists() and kind != kind_of(sys.executable)
    # An environment that works is kept if this Python could not replace it.
    if digest in installed and (not for_tests or "dev" in installed) and (problem or not is_foreign):
        return
    if problem:
        sys.exit(f"Error: {problem}")
    if is_foreign:
        install_afresh(for_tests)
    else:
        install(not installed, for_tests)
    STAMP.write_text(f"{digest} dev" if for_tests else digest)
    shutil.rmtree(PREVIOUS, ignore_errors=True)


def main(arguments: list[str]) -> int:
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
