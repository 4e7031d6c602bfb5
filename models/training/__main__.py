"""Train vistdesk's own models, evaluate each, and write its figures into its card."""

import argparse
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path

from models.training.corpus import MODELS

NAMES = ("vocabulary", "pmi", "knowledge", "scorer", "graph", "writer", "ranker")
"""Each is a module here and a folder of models/. The graph layers read the word statistics, and so come after."""
_START, _END = "<!-- Figures, written from training.json -->", "<!-- End of figures -->"


def card_of(folder: Path) -> str:
    """Its README, with the figures of its training.json between the marks, or else at the end."""
    figures = json.loads((folder / "training.json").read_bytes())
    block = "\n".join([_START, "| Figure | Value |", "|---|---|", *_rows(figures), _END])
    card = (folder / "README.md").read_text(encoding="utf-8") if (folder / "README.md").exists() else ""
    card, found = re.subn(f"{re.escape(_START)}.*{_END}", lambda old: block, card, flags=re.DOTALL)
    return card if found else f"{card}\n{block}\n"


def _rows(figures: Mapping[str, object], above: str = "") -> Iterator[str]:
    for key, value in figures.items():
        name = above + key.replace("_", " ")
        if isinstance(value, Mapping):
            yield from _rows(value, f"{name}: ")
        else:
            yield f"| {name} | {value:,} |" if type(value) is int else f"| {name} | {value} |"


def _train(name: str, out: Path, args: argparse.Namespace) -> None:
    """Only the named module is imported, since most need torch."""
    module = import_module(f"models.training.{name}")
    if name == "writer":  # it keeps its own training.json, through its checkpoints
        module.main(out, args.out / "checkpoints", args.start)
    else:
        figures = module.main(out, args.atomic) if name == "pmi" else module.main(out)
        (out / "training.json").write_text(json.dumps(figures, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m models.training", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(NAMES)}; without any, all")
    parser.add_argument("--atomic", type=Path, metavar="FILE", help="ATOMIC, for pmi: see its card")
    parser.add_argument("--start", type=Path, metavar="FOLDER", help="a writer's adapter that has had its first stage")
    parser.add_argument("--out", type=Path, default=MODELS, metavar="FOLDER", help="in place of models/")
    parser.add_argument("--cards", action="store_true", help="train nothing, and write the cards again")
    args = parser.parse_args(arguments)
    if unknown := [name for name in args.names if name not in NAMES]:
        parser.error(f"{unknown[0]} is none of {', '.join(NAMES)}")
    names = [name for name in NAMES if name in (args.names or NAMES)]
    if "pmi" in names and not args.cards and not (args.atomic and args.atomic.is_file()):
        parser.error("pmi needs --atomic, with the file that models/pmi/README.md describes")
    for name in names:
        (out := args.out / name).mkdir(parents=True, exist_ok=True)
        if not args.cards:
            _train(name, out, args)
        (out / "README.md").write_text(card_of(out), encoding="utf-8")
        print("Wrote", out / "README.md")


if __name__ == "__main__":
    main()
