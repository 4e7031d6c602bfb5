import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import SiglipConfig, SiglipModel

from tests.camera import scene
from tests.inference.tiny import CPU, FLOAT32, error
from vistdesk.inference.models.siglip import Siglip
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
