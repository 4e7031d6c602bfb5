"""The command that examines an installation without loading a model."""

import platform
import shutil
from dataclasses import dataclass
from importlib.metadata import version

import click

from vistdesk import __version__
from vistdesk.library.store import Library
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import library_folder, log_folder, settings_file


@dataclass(frozen=True)
class Finding:
    subject: str
    state: str
    remedy: str = ""


@click.command()
def doctor() -> None:
    """Show the device, models and folders, and what to mend."""
    from vistdesk.inference.hub.cache import cache_folder

    versions = f"vistdesk {__version__}, Python {platform.python_version()}, torch {version('torch')}"
    findings = [Finding("Version", versions), _device(), *_models(), Finding("Model cache", str(cache_folder()))]
    findings += [_prepared(), _library(), Finding("Settings", str(settings_file()))]
    findings += [Finding("Logs", str(log_folder())), _window()]
    for finding in findings:
        click.echo(f"{finding.subject:<12} {finding.state}")
    remedies = [finding.remedy for finding in findings if finding.remedy]
    click.echo("\nTo mend:\n- " + "\n- ".join(remedies) if remedies else "\nNothing to mend.")


def _device() -> Finding:
    from vistdesk.inference.runtime.devices import describe, pick_device, pick_kernel, writers_kernel

    device = pick_device("auto")
    kernel, remedy = pick_kernel(device), ""
    if device.type == "cpu" and shutil.which("nvidia-smi"):
        remedy = (
            "There is an NVIDIA driver, but this torch cannot use the card. Update the driver, then delete .venv and "
            "start run.py again, or install a CUDA build as https://pytorch.org/get-started/locally/ describes."
        )
    return Finding("Device", describe(kernel, writers_kernel(kernel)), remedy)


def _models() -> list[Finding]:
    from vistdesk.inference.hub import cache
    from vistdesk.inference.hub.catalog import BASE_MODELS, TRAINED
    from vistdesk.inference.loading import trained_revision

    findings = []
    for model in BASE_MODELS:
        folder = cache.find(model)
        state = f"ready, revision {folder.name[:12]}" if folder else f"downloads on first use ({model.megabytes} MB)"
        findings.append(Finding("Model", f"{model.repo}: {state}"))
    for name in TRAINED:
        try:
            findings.append(Finding("Trained", f"{name}: ready, revision {trained_revision(name)}"))
        except VistdeskError as error:
            findings.append(Finding("Trained", f"{name}: missing", str(error)))
    return findings


def _prepared() -> Finding:
    from vistdesk.inference.runtime.prepared import prepared_folder

    megabytes = sum(file.stat().st_size for file in prepared_folder().glob("*/*/*")) / 1e6
    return Finding("Prepared weights", f"{prepared_folder()} ({megabytes:.0f} MB)")


def _library() -> Finding:
    try:
        return Finding("Library", f"{library_folder()} (stories: {len(Library().find())})")
    except VistdeskError as error:
        return Finding("Library", f"{library_folder()} (cannot be opened)", str(error))


def _window() -> Finding:
    from vistdesk.ui.display import check_display

    try:
        check_display()
    except VistdeskError as error:
        return Finding("Window", "cannot open", str(error))
    return Finding("Window", "ready")
