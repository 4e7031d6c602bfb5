import numpy as np
import pytest
import torch
from transformers import Idefics3Config, Idefics3ForConditionalGeneration

from tests.camera import scene
from tests.inference.tiny import CPU, FLOAT32, error
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.devices import pick_kernel
from vistdesk.inference.runtime.vision import VisionEncoder


@pytest.mark.parametrize(("kernel", "tolerance"), [(FLOAT32, 1e-4), (pick_kernel(CPU), 0.08)])
@torch.inference_mode()
def test_a_picture_is_encoded_as_by_transformers(tmp_path, kernel, tolerance):
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 192, "num_attention_heads": 2, "num_hidden_layers": 2}
    text = sizes | {"model_type": "llama", "vocab_size": 9}
    config = Idefics3Config(vision_config=sizes | {"image_size": 64, "patch_size": 8}, text_config=text, scale_factor=4)
    model = Idefics3ForConditionalGeneration(config).eval()
    for name, weight in model.named_parameters():
        weight.normal_(1 if "norm" in name and "weight" in name else 0, 0.1)
    model.save_pretrained(tmp_path)
    picture = scene(1).resize((64, 64))
    pixels = torch.from_numpy(np.array(picture)).permute(2, 0, 1) / 127.5 - 1
    exact = model.model.get_image_features(pixels[None, None]).pooler_output[0]
    assert error(VisionEncoder(Checkpoint(tmp_path), kernel).encode(picture), exact) < tolerance
