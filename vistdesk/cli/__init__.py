"""The command line. Results go to standard output; progress and warnings to standard error."""

import io
import logging
import multiprocessing
import sys
from typing import Any

import click

from vistdesk import __version__
from vistdesk.cli import doctor, export, library, models, photos, relations, tell, window
from vistdesk.system.errors import VistdeskError
from vistdesk.system.logs import log_file, start_log


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except VistdeskError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="vistdesk")
@click.pass_context
def commands(context: click.Context) -> None:
    """Tell the story of a day from its photos. Without a command, open the window."""
    if context.invoked_subcommand is None:
        context.invoke(window.open_window, paths=())


commands.add_command(window.open_window)
commands.add_command(tell.tell)
commands.add_command(photos.photos)
commands.add_command(photos.events)
commands.add_command(library.show)
commands.add_command(library.list_stories)
commands.add_command(library.delete)
commands.add_command(library.people)
commands.add_command(library.backup)
commands.add_command(library.restore)
commands.add_command(export.export)
commands.add_command(export.import_story)
commands.add_command(models.models)
commands.add_command(relations.relations)
commands.add_command(doctor.doctor)


def main() -> None:
    multiprocessing.freeze_support()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    start_log("vistdesk")
    try:
        commands(prog_name="vistdesk")
    except OSError as error:  # such as a full disk under standard output
        logging.getLogger(__name__).exception("system error")
        sys.exit(f"Error: {error.filename or 'the output'}: {error.strerror or error}.")
    except Exception as error:
        logging.getLogger(__name__).exception("unexpected error")
        sys.exit(f"Error: something unexpected went wrong ({error!r}). The details are in {log_file('vistdesk')}.")
