"""The arguments and options that several commands share."""

from pathlib import Path

import click

from vistdesk.album.pick.picks import MAX_COMPANIONS

PATH = click.Path(path_type=Path, readable=False)
paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, type=PATH)
story_id_argument = click.argument("story_id", metavar="ID", type=int)
length_option = click.option(
    "--length", type=int, metavar="N", help="Sentences: from one a photo to one less than two a photo."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
pick_option = click.option("--pick", type=int, metavar="N", help="Pick the N photos that tell the story best.")
keep_option = click.option(
    "--keep", type=PATH, metavar="FILE", multiple=True, help="A photo that must be picked. May be repeated."
)
companions_option = click.option(
    "--companions",
    type=click.IntRange(0, MAX_COMPANIONS),
    metavar="N",
    default=0,
    help="Show up to N more photos beside each pick.",
)
