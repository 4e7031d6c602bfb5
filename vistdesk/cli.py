"""The command line. Results go to standard output; progress and warnings to standard error."""

import csv
import io
import json
import logging
import multiprocessing
import sys
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, get_args

import click

from vistdesk import __version__
from vistdesk.album.gathering import require_photos, staging_folder, summary
from vistdesk.album.selection import MAX_COMPANIONS, Chosen
from vistdesk.errors import VistdeskError
from vistdesk.export import formats
from vistdesk.export.archive import read_archive
from vistdesk.export.job import Job, Paper
from vistdesk.export.record import photo_record, story_record
from vistdesk.export.text import as_text
from vistdesk.inference.lineup import DEVICES, Lineup
from vistdesk.library.search import Marked
from vistdesk.library.store import Library
from vistdesk.logs import log_file, start_log
from vistdesk.relations import store
from vistdesk.relations.sheet import read_sheet
from vistdesk.selecting import Wishes, require_paths, select
from vistdesk.story.graph import DEFAULT_WEIGHTS, Weights
from vistdesk.story.stretch import stretched
from vistdesk.story.value import Settings, Story, Tone, Voice

_PATH = click.Path(path_type=Path, readable=False)
_paths = click.argument("paths", metavar="PATH...", nargs=-1, type=_PATH)
_story_id = click.argument("story_id", metavar="ID", type=int)
_length = click.option(
    "--length", type=int, metavar="N", help="Sentences: from one a photo to one less than two a photo."
)
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_pick = click.option("--pick", type=int, metavar="N", help="Pick the N photos that tell the story best.")
_keep = click.option(
    "--keep", type=_PATH, metavar="FILE", multiple=True, help="A photo that must be picked. May be repeated."
)
_companions = click.option(
    "--companions",
    type=click.IntRange(0, MAX_COMPANIONS),
    metavar="N",
    default=0,
    help="Show up to N more photos beside each pick.",
)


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
        context.invoke(open_window, paths=())


@commands.command("open")
@_paths
def open_window(paths: tuple[Path, ...]) -> None:
    """Open the window, with these photos, folders or .vistdesk files in it."""
    from vistdesk.ui.display import check_display

    check_display()
    from vistdesk.ui.application import run_window

    sys.exit(run_window(paths))


@commands.command()
@_paths
@_length
@_pick
@_keep
@_companions
@click.option(
    "--voice", type=click.Choice(get_args(Voice), case_sensitive=False), default="we", help="Who tells it. Default: we."
)
@click.option("--tone", type=click.Choice(get_args(Tone), case_sensitive=False), default="warm", help="Default: warm.")
@click.option("--people", default="", help='Who was there, such as "my sister Maya".')
@click.option("--place", default="", help="Where it was.")
@click.option("--occasion", default="", help="What it was. Default: the writer names it.")
@click.option("--title", default="", help="Default: the writer gives one.")
@click.option(
    "--weights",
    type=click.Choice(get_args(Weights), case_sensitive=False),
    default=DEFAULT_WEIGHTS,
    help=f"How the graph's edges are weighed. Default: {DEFAULT_WEIGHTS}.",
)
@click.option(
    "--seed",
    type=click.IntRange(-(2**63), 2**63 - 1),
    metavar="N",
    default=0,
    help="Another seed gives another story. Default: 0.",
)
@click.option("--device", type=click.Choice(DEVICES), default="auto", help="Default: auto.")
@click.option("--captioner", default="", metavar="MODEL", help="Another model, by Hugging Face name or folder.")
@click.option("--writer", default="", metavar="MODEL", help="As --captioner.")
@click.option("--embedder", default="", metavar="MODEL", help="As --captioner.")
@click.option("--captioner-server", default="", metavar="URL", help="Send the photos to this OpenAI-protocol server.")
@click.option("--writer-server", default="", metavar="URL", help="Have this OpenAI-protocol server write.")
@_json
@click.option("--captions", is_flag=True, help="Each PATH is a text file with one caption on each line.")
@click.option("--each", is_flag=True, help="Tell one story for each PATH, and print JSON Lines.")
@click.option("--no-save", is_flag=True, help="Leave the library as it is.")
def tell(
    paths: tuple[Path, ...],
    length: int | None,
    pick: int | None,
    keep: tuple[Path, ...],
    companions: int,
    title: str,
    weights: Weights,
    as_json: bool,
    captions: bool,
    each: bool,
    no_save: bool,
    **settings: Any,
) -> None:
    """Tell the story of these photos or folders, and save it."""
    from vistdesk.telling import Teller, warn

    wishes = Wishes(pick, keep, companions)
    if captions and (wishes != Wishes() or not paths):
        raise VistdeskError("--captions needs a text file, and cannot go with --pick, --keep or --companions.")
    require_paths(paths)
    lineup = Lineup(**{field.name: settings.pop(field.name).strip() for field in fields(Lineup)})
    if lineup.warning:
        warn(lineup.warning)
    library = None if no_save else Library()
    teller = Teller(lineup, Settings(**settings), title, length, weights)
    failed = False
    for album_paths in [(path,) for path in paths] if each else [paths]:
        with staging_folder() as copies:
            try:
                if captions:
                    draft = teller.prepare_captions(album_paths, copies)
                else:
                    draft = teller.prepare(album_paths, copies, wishes)
            except VistdeskError as error:
                click.ClickException(str(error)).show()
                failed = True
                continue
            _warn(draft)
            story, timings = teller.tell(draft, copies)
            story_id = None
            try:
                story_id = library.add(story, copies) if library else None
            finally:  # a story that cannot be saved is still shown
                _print(story, story_id, as_json or each, timings=timings, device=teller.engine.device)
        if story_id:
            click.echo(f"Saved as story {story_id}.", err=True)
    if failed:
        sys.exit(1)


@commands.command()
@_story_id
@_length
@_json
def show(story_id: int, length: int | None, as_json: bool) -> None:
    """Print a saved story."""
    _print(stretched(Library().told(story_id), length), story_id, as_json)


@commands.command("list", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1)
@_json
def list_stories(words: tuple[str, ...], as_json: bool) -> None:
    """List the saved stories, the newest first: all, or those with that ID or all these words."""
    query = " ".join(words)
    entries = Library().entries(query=query)
    if as_json:
        _echo_json(
            [
                {
                    "id": e.id,
                    "title": e.title.text,
                    "created": e.created.isoformat(),
                    "photos": e.photos,
                    "snippet": e.snippet.text,
                }
                for e in entries
            ]
        )
        return
    for entry in entries:
        click.echo(f"{entry.id:>4}  {entry.day}  {_highlighted(entry.title)}")
        if entry.snippet.text:
            click.echo(f"{'':18}{_highlighted(entry.snippet)}")
    if not entries:
        click.echo(
            "No story matches." if words else "There are no saved stories yet. `vistdesk tell PATH...` makes one.",
            err=True,
        )


@commands.command()
@_story_id
@click.argument("file", type=_PATH)
@_length
@click.option(
    "--paper",
    type=click.Choice(get_args(Paper), case_sensitive=False),
    default="a4",
    help="Of a .pdf or .docx. Default: a4.",
)
def export(story_id: int, file: Path, length: int | None, paper: Paper) -> None:
    """Write a saved story to FILE: .html, .pdf, .png, .docx, .md, .txt, .vistdesk, .svg, .graphml or .json."""
    library = Library()
    job = Job(stretched(library.told(story_id), length), library.copies, file, story_id, paper)
    click.echo(f"Exported story {story_id} to {formats.whereabouts(job, formats.export(job))}.", err=True)
    if caution := formats.caution(job):
        click.echo(caution, err=True)


@commands.command("import")
@click.argument("file", type=_PATH)
@_json
def import_story(file: Path, as_json: bool) -> None:
    """Add a .vistdesk file to the library, and print its story."""
    with staging_folder() as copies:
        story = read_archive(file, copies)
        story_id = Library().add(story, copies)
    _print(story, story_id, as_json)
    click.echo(f"Saved as story {story_id}.", err=True)


@commands.command()
@_story_id
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(story_id: int, yes: bool) -> None:
    """Delete a story for good, with the library's copies of its photos."""
    library = Library()
    title = library.get(story_id).title.text
    if yes or click.confirm(f"Delete story {story_id}, “{title}”, for good?", abort=True, err=True):
        library.set_deleted(story_id, True)
        later = "" if library.tidy() else " Its copies of the photos go when the last window closes."
        click.echo(f"Deleted story {story_id}.{later}", err=True)


@commands.command()
@click.option("--to", "target", type=_PATH, metavar="FOLDER", help="Also copy them there, for an offline computer.")
@click.option("--from", "source", type=_PATH, metavar="FOLDER", help="Take them from a folder that --to filled.")
def models(target: Path | None, source: Path | None) -> None:
    """Download the models now, or carry them to a computer that is offline."""
    from vistdesk.inference import carrying, downloads
    from vistdesk.inference.catalog import BASE_MODELS
    from vistdesk.telling import reported

    with reported() as report:
        if source:
            carrying.unpack(BASE_MODELS, source)
        downloads.fetch(BASE_MODELS, report)
        if target:
            carrying.pack(BASE_MODELS, target, report)
    click.echo(f"The models are in {target or downloads.cache_folder()}.", err=True)


@commands.command()
@_paths
@_pick
@_keep
@_companions
@_json
def photos(paths: tuple[Path, ...], pick: int | None, keep: tuple[Path, ...], companions: int, as_json: bool) -> None:
    """Show what vistdesk reads from these photos or folders or, with --pick, the picks."""
    require_paths(paths)
    album = select(paths, Wishes(pick, keep, companions))
    records = [photo_record(photo, album.companions.get(photo.id, ())) for photo in album.photos]
    if as_json:
        _echo_json({"photos": records, "skipped": [asdict(skipped) for skipped in album.skipped]})
    else:
        for record in records:
            click.echo("\n  + ".join(map(_facts, [record, *record.get("companions", ())])))
    require_photos(album.photos, album.skipped, paths)
    _warn(album)


@commands.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=_PATH)
@click.option("--clear", is_flag=True, help="Forget those that you added before.")
def relations(files: tuple[Path, ...], clear: bool) -> None:
    """Add your own relations to the knowledge graph from CSV or TSV files or, without any, print yours as CSV."""
    if files or clear:
        triples = [triple for file in files for triple in read_sheet(file)]
        click.echo(store.summary(*store.save_triples(triples, store.own_triples() if clear else ())), err=True)
        return
    sheet = io.StringIO()
    rows = [("subject", "relation", "object"), *((t.subject, t.relation, t.object) for t in store.own_triples())]
    csv.writer(sheet, lineterminator="\n").writerows(rows)
    click.echo(sheet.getvalue().encode(), nl=False)


@commands.command()
def doctor() -> None:
    """Show the device, models and folders, and what to mend."""
    from vistdesk.doctor import examine

    findings = examine()
    for finding in findings:
        click.echo(f"{finding.subject:<12} {finding.state}")
    remedies = [finding.remedy for finding in findings if finding.remedy]
    click.echo("\nTo mend:\n- " + "\n- ".join(remedies) if remedies else "\nNothing to mend.")


def _highlighted(marked: Marked) -> str:
    text = marked.text
    for start, end in reversed(marked.hits):
        text = text[:start] + click.style(text[start:end], bold=True) + text[end:]
    return text


def _facts(photo: dict[str, Any]) -> str:
    position = photo["position"] and "{:.5f}, {:.5f}".format(*photo["position"])
    return "  ".join(
        filter(None, [photo["path"], "{width}x{height}".format(**photo), photo["taken"], position, photo["place"]])
    )


def _warn(source: Chosen | Story) -> None:
    if source.skipped:
        click.echo(f"Skipped {summary(source.skipped, most=None)}", err=True)


def _print(story: Story, story_id: int | None, as_json: bool, **more: object) -> None:
    if as_json:
        _echo_json(story_record(story, story_id) | more)
    else:
        click.echo(as_text(story))


def _echo_json(value: object) -> None:
    # As bytes, so that it is UTF-8 whatever the terminal's encoding.
    click.echo(json.dumps(value, ensure_ascii=False).encode())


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
