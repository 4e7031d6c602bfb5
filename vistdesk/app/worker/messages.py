"""What passes between the window and the worker. Each answer names the revision that it was made for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vistdesk.app.requests import Request
from vistdesk.system.progress import Progress


@dataclass(frozen=True)
class Job:
    """Run this request, dropping any earlier job."""

    revision: int
    request: Request[Any]


@dataclass(frozen=True)
class Working:
    revision: int
    progress: Progress
    device: str
    """Empty until the models are loaded."""


@dataclass(frozen=True)
class Finished:
    revision: int
    result: Any
    """What the request's `run` gave."""
    device: str


@dataclass(frozen=True)
class Failed:
    revision: int
    message: str
    log: Path | None = None
    """Where the details are, if the failure was unexpected."""


@dataclass(frozen=True)
class Warned:
    """Worth saying whichever job it came from."""

    message: str


@dataclass(frozen=True)
class Died:
    """From the client, when the process has gone."""


Answer = Working | Finished | Failed
