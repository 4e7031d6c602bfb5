"""The command that downloads the models, or carries them to an offline computer."""

from pathlib import Path

import click

from vistdesk.cli.options import PATH
from vistdesk.cli.output import progress_bar


@click.command()
@click.option("--to", "target", type=PATH, metavar="FOLDER", help="Also copy them there, for an offline computer.")
@click.option("--from", "source", type=PATH, metavar="FOLDER", help="Take them from a folder that --to filled.")
@click.option("--voice", is_flag=True, help="Include the voice that reads a film aloud.")
def models(target: Path | None, source: Path | None, voice: bool) -> None:
    """Download the models now, or carry them to a computer that is offline."""
    from vistdesk.inference.hub import cache, downloads, offline
    from vistdesk.inference.hub.catalog import BASE_MODELS, VOICE

    wanted = (*BASE_MODELS, VOICE) if voice else BASE_MODELS
    with progress_bar() as report:
        if source:
            offline.unpack(wanted, source)
        downloads.fetch(wanted, report)
        if target:
            offline.pack(wanted, target, report)
    click.echo(f"The models are in {target or cache.cache_folder()}.", err=True)
