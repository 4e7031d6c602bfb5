"""Send the details that users should not have to read to a log file."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from vistdesk.system.folders import log_folder


def log_file(process: str) -> Path:
    return log_folder() / f"{process}.log"


def start_log(process: str) -> None:
    """Log this process's records and Python warnings. A folder that cannot be written is no reason to stop."""
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):
        log_folder().mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_file(process), maxBytes=1_000_000, backupCount=1, encoding="utf-8", errors="backslashreplace"
        )
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # or a full disk would put a traceback on standard error for each record
