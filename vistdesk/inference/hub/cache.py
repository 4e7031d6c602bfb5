"""Where the base models lie in the Hugging Face cache, and what is missing there. It is quick to import."""

import os
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import constants

from vistdesk.inference.hub.catalog import BaseModel, File


def cache_folder() -> Path:
    return Path(constants.HF_HUB_CACHE)


def folder_of(model: BaseModel) -> Path:
    return cache_folder() / f"models--{model.repo.replace('/', '--')}" / "snapshots" / model.revision


def find(model: BaseModel) -> Path | None:
    """The model's folder, which is named after its revision, if every file of it has arrived."""
    return None if missing(model) else folder_of(model)


def missing(model: BaseModel) -> list[File]:
    return [file for file in model.files if not has_size(folder_of(model) / file.name, file)]


def megabytes_missing(models: Sequence[BaseModel]) -> int:
    return round(sum(file.size for model in models for file in missing(model)) / 1e6)


def has_size(path: Path, file: File) -> bool:
    return os.path.isfile(path) and path.stat().st_size == file.size
