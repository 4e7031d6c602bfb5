import gc
import weakref

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import SiglipConfig, SiglipModel

from tests.camera import scene
from tests.inference.tiny import CPU, FLOAT32, error
from vistdesk.album.pick.meaning import phrases
from vistdesk.inference.hub.catalog import SIGLIP
from vistdesk.inference.models.phrases import shipped_phrases
from vistdesk.inference.models.siglip import Siglip, load_siglip
from vistdesk.inference.runtime.devices import pick_kernel
from vistdesk.inference.runtime.kernels import Kernel

WORDS = ["<pad>", "<eos>", "a", "red", "kite"]


@pytest.fixture
def theirs(tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 192, "num_attention_heads": 2, "num_hidden_layers": 2}
    text = sizes | {"vocab_size": len(WORDS), "max_position_embeddings": 6, "bos_token_id": 0, "eos_token_id": 1}
    model = SiglipModel(SiglipConfig(text_config=text, vision_config=sizes | {"image_size": 32, "patch_size": 8}))
    for name, weight in model.eval().requires_grad_(False).named_parameters():
        weight.normal_(1 if "norm" in name and "weight" in name else 0, 0.1)
    model.save_pretrained(tmp_path)
    words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "<pad>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.save(str(tmp_path / "tokenizer.json"))
    return model


@pytest.mark.parametrize(("kernel", "tolerance"), [(FLOAT32, 1e-4), (pick_kernel(CPU), 0.08)])
def test_photos_and_texts_are_embedded_as_by_transformers(theirs, tmp_path, kernel, tolerance):
    pictures = [scene(number).resize((32, 32)) for number in range(5)]
    pixels = torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2) / 127.5 - 1
    exact = theirs(input_ids=torch.tensor([[2, 3, 4, 1, 0, 0], [4, 4, 4, 4, 4, 1]]), pixel_values=pixels)
    ours = Siglip(tmp_path, kernel)
    assert error(torch.from_numpy(ours.embed_photos(pictures)), exact.image_embeds) < tolerance
    assert error(torch.from_numpy(ours.embed_texts(["A Red kite", "kite " * 9])), exact.text_embeds) < tolerance


@pytest.mark.parametrize(("side", "given"), [("embed_photos", scene(1)), ("embed_texts", "a kite")])
def test_no_tensor_is_left_on_the_cpu_when_the_device_is_another(theirs, tmp_path, monkeypatch, side, given):
    """The meta device refuses a mix of devices as a GPU does. It has no values to bring back."""
    monkeypatch.setattr(torch.Tensor, "cpu", lambda tensor: torch.full(tensor.shape, float(tensor.is_meta)))
    vectors = getattr(Siglip(tmp_path, Kernel(torch.device("meta"), torch.float16)), side)([given])
    assert vectors.tolist() == [[1] * 128]


def test_it_is_loaded_once_while_anyone_holds_it_and_then_let_go(theirs, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    model = load_siglip(tmp_path, FLOAT32)
    assert load_siglip(tmp_path, FLOAT32) is model
    assert load_siglip(tmp_path, Kernel(torch.device("meta"))) is not model
    held = weakref.ref(model)
    del model
    gc.collect()
    assert held() is None


def test_every_phrase_of_picking_ships():
    """If not, run packaging/embed_phrases.py."""
    assert shipped_phrases(SIGLIP.revision).keys() == set(phrases())
    assert shipped_phrases("another revision") == {}


def test_shipped_phrases_need_no_text_side_and_keep_their_places_among_others(theirs, tmp_path, monkeypatch):
    kites = Siglip(tmp_path, FLOAT32).embed_texts(["a kite", "red kite"])
    monkeypatch.setattr("vistdesk.inference.models.siglip.shipped_phrases", lambda _: {"a": np.ones(128)})
    mixed = Siglip(tmp_path, FLOAT32).embed_texts(["a kite", "a", "red kite"])
    assert mixed == pytest.approx(np.stack([kites[0], np.ones(128), kites[1]]))
    (tmp_path / "tokenizer.json").unlink()
    assert Siglip(tmp_path, FLOAT32).embed_texts(["a"]).tolist() == [[1] * 128]
