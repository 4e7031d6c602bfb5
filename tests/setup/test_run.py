"""run.py, with the real venv and pip and a stand-in for the indexes."""

import os
import subprocess
import sys

import pytest

import run
from tests.setup.index import Index, make_project

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes torch's CPU build from its own index")
STARTED = f"{run.TORCH}+cpu {sys.version_info.major} {sys.version_info.minor}\n"


@pytest.fixture
def index():
    with Index() as running:
        yield running


@pytest.fixture
def start(home, index):
    """Runs run.py with no graphics card, and no store of wheels or mirror but the stand-in."""
    make_project(home, index)
    settings = {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": f"{index.url}/simple", "PIP_RETRIES": "0"}
    settings |= {"PIP_NO_CACHE_DIR": "1", "PATH": str(home), "HOME": str(home), "PYTHONUTF8": "1"}

    def start(python=sys.executable, **more):
        return subprocess.run([python, home / "run.py"], env=settings | more, capture_output=True, encoding="utf-8")

    return start


@on_linux
def test_debians_own_pip_sets_up_from_pytorchs_index(start, index):
    asked = "import ensurepip, sys; print(sys.version_info >= (3, 11) and ensurepip.version().startswith('23.0'))"
    python = "/usr/bin/python3" if run.output_of("/usr/bin/python3", "-c", asked) == "True\n" else sys.executable
    first = start(python)
    assert first.stdout.startswith(f"{run.TORCH}+cpu"), first.stderr
    assert "/whl/cpu/typing-extensions/" not in index.asked
    index.asked.clear()
    assert (start(python).stdout, index.asked) == (first.stdout, [])


@on_linux
def test_the_real_cause_of_a_failure_is_named(start, index, closed_port):
    index.refusal = 403
    assert f"127.0.0.1:{index.server_port} answered HTTP 403" in start().stderr.splitlines()[-1]
    assert "SOCKS proxy" in start(ALL_PROXY=f"socks5://{closed_port}").stderr.splitlines()[-1]


@on_linux
def test_another_pythons_environment_is_replaced_but_not_lost_to_a_failure(start, index, home):
    (python := home / ".venv" / "bin" / "python").parent.mkdir(parents=True)
    python.write_text("#!/bin/sh\necho x86_64 .cpython-315-x86_64-linux-gnu.so\n")
    python.chmod(0o755)
    index.refusal = 404
    assert f"no build of torch=={run.TORCH}+cpu is on offer" in start().stderr.splitlines()[-1]
    assert b"cpython-315" in python.read_bytes()
    index.refusal = 0
    assert start().stdout == STARTED
    assert [path.name for path in home.glob(".venv*")] == [".venv"]


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        (("linux", "x86_64", (3, 15), (2, 41)), "Python 3.11 to 3.14, and this is 3.15"),
        (("win32", "AMD64", (3, 10), ()), "this is 3.10"),
        (("win32", "AMD64", (3, 12), (), "32-bit"), "32-bit Python"),
        (("darwin", "x86_64", (3, 12), (15, 1)), "Intel Macs"),
        (("darwin", "arm64", (3, 12), (13, 6)), "macOS 14 or newer, and this is 13.6"),
        (("linux", "aarch64", (3, 11), (2, 36)), "glibc 2.39 or newer, and this one has 2.36"),
        (("linux", "x86_64", (3, 11), (2, 31)), "glibc 2.34"),
        (("linux", "x86_64", (3, 11), ()), "another C library"),
        (("linux", "riscv64", (3, 11), (2, 41)), "riscv64"),
    ],
)
def test_an_unsupported_system_is_named_before_anything_is_made(system, cause, monkeypatch, tmp_path):
    monkeypatch.setattr(run, "this_system", lambda: run.System(*system))
    monkeypatch.setattr(run, "STAMP", tmp_path / "stamp")
    monkeypatch.setattr(run, "install", pytest.fail)
    monkeypatch.setattr(run, "install_afresh", pytest.fail)
    with pytest.raises(SystemExit, match=cause):
        run.set_up(False)


@pytest.mark.parametrize(
    "system",
    [
        ("linux", "x86_64", (3, 14), (2, 34)),
        ("linux", "aarch64", (3, 12), (2, 39)),
        ("darwin", "arm64", (3, 11), (14, 0)),
        ("win32", "AMD64", (3, 13), ()),
    ],
)
def test_a_supported_system_meets_no_obstacle(system):
    assert run.obstacle(run.System(*system)) == ""


@pytest.mark.parametrize(
    ("listed", "linux", "windows"),
    [
        ("", "cpu", ""),
        ("3.5, 470.256.02", "cpu", ""),
        ("6.1, 580.95.05", "cu126", "cu126"),
        ("7.5, 580.95.05", "", "cu130"),
        ("8.6, 535.261.03", "cu126", "cu126"),
        ("8.6, 581.15\r\n6.1, 581.15", "cu126", "cu126"),
        ("12.0, 581.15\n6.1, 581.15", "", "cu130"),
    ],
)
def test_the_build_of_torch_has_kernels_for_the_card(listed, linux, windows, monkeypatch):
    monkeypatch.setattr(run.shutil, "which", lambda name: name)
    monkeypatch.setattr(run, "output_of", lambda *command: listed)
    builds = [run.torch_build(system, run.nvidia_cards()) for system in ("linux", "win32", "darwin")]
    assert builds == [linux, windows, ""]
