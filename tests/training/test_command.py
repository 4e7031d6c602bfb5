import gzip
import json

import pytest

from models.training.__main__ import NAMES, card_of, main
from models.training.corpus import MODELS
from vistdesk.method.bridge.knowledge import FILE


@pytest.mark.parametrize("name", NAMES)
def test_each_card_has_its_models_figures(name):
    """`python -m models.training --cards` writes them."""
    assert (MODELS / name / "README.md").read_text(encoding="utf-8") == card_of(MODELS / name)


def test_training_writes_the_model_its_figures_and_only_that_part_of_its_card(tmp_path):
    (folder := tmp_path / "knowledge").mkdir()
    (folder / "training.json").write_text('{"stale": {"loss": 1.5}}')
    (folder / "README.md").write_text("Before\n")
    (folder / "README.md").write_text(card_of(folder) + "After\n")
    assert "| stale: loss | 1.5 |" in (folder / "README.md").read_text()
    main(["knowledge", "--out", str(tmp_path)])
    relations, card = json.loads(gzip.decompress((folder / FILE).read_bytes())), (folder / "README.md").read_text()
    assert f"| relations | {len(relations):,} |" in card
    assert (card[:6], card[-6:], "stale" in card) == ("Before", "After\n", False)


def test_the_writer_goes_on_from_the_adapter_that_is_named(tmp_path, monkeypatch):
    def train(recipe, steps, held_out, out, checkpoint, start):
        (out / "training.json").write_text(json.dumps({"start": start.name}))

    monkeypatch.setattr("models.training.writer.train", train)
    main(["writer", "--out", str(tmp_path), "--start", "earlier"])
    assert "| start | earlier |" in (tmp_path / "writer" / "README.md").read_text()


@pytest.mark.parametrize(("arguments", "message"), [(["poet"], "poet is none of"), ([], "pmi needs --atomic")])
def test_a_mistake_is_named_before_anything_is_trained(tmp_path, capsys, arguments, message):
    with pytest.raises(SystemExit):
        main([*arguments, "--out", str(tmp_path / "out")])
    assert (message in capsys.readouterr().err, (tmp_path / "out").exists()) == (True, False)
