"""Where vistdesk keeps things. `VISTDESK_HOME` moves them all."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs


def library_folder() -> Path:
    return _home() or platformdirs.user_data_path("vistdesk", appauthor=False)


def settings_file() -> Path:
    return (_home() or platformdirs.user_config_path("vistdesk", appauthor=False)) / "settings.ini"


def log_folder() -> Path:
    home = _home()
    return home / "logs" if home else platformdirs.user_log_path("vistdesk", appauthor=False)


def resource(name: str) -> Path:
    return Path(str(files("vistdesk.resources") / name))


def trained_model(name: str) -> Path:
    return Path(str(files("vistdesk.models") / name))


def _home() -> Path | None:
    home = os.environ.get("VISTDESK_HOME")
    return Path(home).expanduser().absolute() if home else None
