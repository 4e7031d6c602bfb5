"""The command that adds and prints the user's own relations."""

import csv
import io
from pathlib import Path

import click

from vistdesk.cli.options import PATH
from vistdesk.library.relations import store
from vistdesk.library.relations.sheet import read_sheet


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=PATH)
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
