from types import SimpleNamespace

import pytest

from vistdesk.inference.chat.discovery import find_writer
from vistdesk.system import hardware

SEES = "completion vision"
SIZES = {"tiny": 1, "eyes:4b": 3, "eyes:12b": 8, "words:14b": 9, "eyes:27b": 17, "eyes:235b": 140, "copied": 5}


@pytest.fixture
def computer(monkeypatch):
    def have(card, memory=32):
        monkeypatch.setattr(hardware, "graphics_memory", lambda: card * 2**30)
        monkeypatch.setattr(hardware, "memory", lambda: memory * 2**30)

    return have


@pytest.mark.parametrize(("card", "chosen"), [(24, "eyes:27b"), (12, "eyes:12b"), (8, "eyes:4b"), (0, "eyes:4b")])
def test_the_largest_model_that_sees_and_fits_is_found(server, closed_port, computer, monkeypatch, card, chosen):
    computer(card)
    monkeypatch.setenv("VISTDESK_API_KEY", "secret")
    server.play_ollama(dict.fromkeys(SIZES, SEES) | {"words:14b": "completion"}, ["copied"], SIZES)
    offer = find_writer({"LM Studio": closed_port, "Ollama": server.address})
    assert (offer.server, offer.model, "slow" in offer.message) == (server.address, chosen, not card)
    assert (server.keys, server.requests) == ({None}, [])


def test_lm_studios_models_are_sized_by_their_names(server, computer):
    computer(12)
    kinds = {"e5-7b": "embeddings", "smol-500m": "vlm", "qwen2.5-vl-7b": "vlm", "g-3-27b-it": "vlm", "w-12b": "llm"}
    server.play_lm_studio(kinds)
    assert find_writer({"LM Studio": server.address}).message == "Found qwen2.5-vl-7b in LM Studio."


def test_a_model_that_is_remote_tiny_or_no_writer_is_not_offered(server, computer):
    computer(24)
    models = {"tiny": SEES, "copied": SEES, "big:cloud": SEES, "words:14b": "embedding"}
    server.play_ollama(models, ["copied"], SIZES | {"big:cloud": 5})
    offer = find_writer({"Ollama": server.address})
    assert (offer.model, offer.message[:38]) == ("", "No suitable model was found in Ollama.")


@pytest.mark.parametrize(("card", "name"), [(24, "27b"), (16, "9b"), (8, "9b"), (6, "4b"), (0, "4b")])
def test_without_a_server_a_model_that_fits_the_card_is_named(closed_port, computer, card, name):
    computer(card)
    offer = find_writer({"Ollama": closed_port})
    assert f"Install Ollama, run “ollama pull qwen3.5:{name}”" in offer.message
    assert (offer.model, "fits" in offer.message) == ("", bool(card))


def test_the_largest_cards_memory_counts(tmp_path, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.setattr(hardware, "_LINUX_CARDS", tmp_path)
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert hardware.graphics_memory() == 0
    (tmp_path / "card1" / "device").mkdir(parents=True)
    (tmp_path / "card1" / "device" / "mem_info_vram_total").write_text(f"{2**33}\n")
    assert hardware.graphics_memory() == 2**33
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr("subprocess.run", lambda *_, **__: SimpleNamespace(stdout=b"12288\r\n[N/A]\r\n4096\r\n"))
    assert hardware.graphics_memory() == 12 * 2**30
