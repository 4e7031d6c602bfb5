"""The arguments and options that several commands share."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import reduce
from pathlib import Path
from typing import get_args

import click

from vistdesk.album.pick.picks import MAX_COMPANIONS

Command = Callable[..., None]
PATH = click.Path(path_type=Path, readable=False)
paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, type=PATH)
story_id_argument = click.argument("story_id", metavar="ID", type=int)
length_option = click.option(
    "--length", type=int, metavar="N", help="Sentences: from one a photo to one less than two a photo."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _shifts(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, timedelta]:
    shifts = {}
    for text in given:
        found = re.fullmatch(r"(.+)=\s*([-+−]?)(\d{1,6})(?::([0-5]\d)(?::([0-5]\d))?)?\s*", text)
        if not found:
            raise click.BadParameter(f'"{text}" should be a camera and its hours, as in "Canon=-6" or "D750=+5:30".')
        hours, minutes, seconds = (int(number or 0) for number in found.groups()[2:])
        shift = timedelta(hours=hours, minutes=minutes, seconds=seconds)
        shifts[found[1].strip()] = shift if found[2] in ("", "+") else -shift
    return shifts


shift_option = click.option(
    "--shift",
    "shifts",
    metavar="CAMERA=HOURS",
    multiple=True,
    callback=_shifts,
    help='Put a camera\'s clock forward or back, as in "Canon=-6" or "D750=+5:30". May be repeated.',
)


def picking_options(command: Command) -> Command:
    """The fields of `PhotoOptions` that a user gives."""
    companions = "Show up to N more photos beside each pick. Default: in a story, one from between each two picks."
    options = [
        click.option("--pick", type=int, metavar="N", help="Pick the N photos that tell the story best."),
        files_option("--keep", "FILE", "A photo that must be picked."),
        click.option("--companions", type=click.IntRange(0, MAX_COMPANIONS), metavar="N", help=companions),
        shift_option,
        click.option("--event", type=int, metavar="N", help="Use only event N of those that `events` lists."),
    ]
    return reduce(lambda inner, option: option(inner), reversed(options), command)


def choice_option(name: str, choices: object, about: str, default: str = "") -> Callable[[Command], Command]:
    """Among a Literal's values, of which the first is the usual default."""
    kind, default = click.Choice(get_args(choices), case_sensitive=False), default or get_args(choices)[0]
    return click.option(name, type=kind, default=default, help=f"{about} Default: {default}.")


def files_option(name: str, metavar: str, about: str) -> Callable[[Command], Command]:
    """With two words in `metavar`, each file comes with a text."""
    kind = (PATH, str) if " " in metavar else PATH
    return click.option(name, type=kind, metavar=metavar, multiple=True, help=f"{about} May be repeated.")
