"""Run Piper or FFmpeg so that neither outlives the export, and a failure is explained."""

import errno
import logging
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from imageio_ffmpeg import get_ffmpeg_exe

from vistdesk.system.errors import VistdeskError

log = logging.getLogger(__name__)


def ffmpeg() -> list[str]:
    try:
        return [get_ffmpeg_exe(), "-nostdin", "-loglevel", "error"]
    except RuntimeError as error:
        raise VistdeskError("The film needs FFmpeg, and there is none for this system. Install it.") from error


def piper() -> list[str]:
    """A bundle has it beside its own program."""
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem("piper"))]
    return [sys.executable, "-P", "-m", "piper"]


@contextmanager
def running(command: Sequence[object], failure: str, tick: Callable[[], object]) -> Iterator["subprocess.Popen[bytes]"]:
    """On leaving, wait for it to end. `tick` is called meanwhile, and cancels by raising."""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}  # ONNX Runtime would report to its maker
    with TemporaryFile() as said:
        process = subprocess.Popen(
            [str(part) for part in command],
            stdin=subprocess.PIPE,
            stdout=said,
            stderr=said,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin
        try:
            with suppress(BrokenPipeError), process.stdin:  # if it has stopped early, it says why
                yield process
            while process.poll() is None:
                tick()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            said.seek(0)
            words = said.read().decode(errors="replace").strip()
            log.error("%s ended with %s: %s", command[0], process.returncode, words)
            if os.strerror(errno.ENOSPC) in words:
                raise VistdeskError("The film cannot be made: the disk with the temporary folder is full.")
            raise VistdeskError(failure)
