"""The open families of vision models, with random weights. Their processors for videos would need torchvision."""

import json

import pytest
import torch
import transformers
from PIL import Image
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.inference.tiny import FLOAT32
from vistdesk.inference.chat.hub_chat import HubChat
from vistdesk.method.protocols import Turn

SPECIAL = {
    name: f"<{name}>" for name in "image video audio boi eoi boa eoa start_image end_image context_image".split()
}
WORDS = ["?", "<end>", *SPECIAL.values(), "<fake_token_around_image>", "<global-img>", "we", "saw", "a", "kite"]
IMAGE, VIDEO = WORDS.index("<image>"), WORDS.index("<video>")
LAYERS = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
TEXT = LAYERS | {"vocab_size": len(WORDS), "num_key_value_heads": 2, "head_dim": 8, "pad_token_id": 0}
EYES = LAYERS | {"image_size": 32, "patch_size": 8}
SQUARE = {"size": {"height": 32, "width": 32}}

# For each family: its model's settings, its processor's class and settings, and what marks a picture in a prompt.
FAMILIES = {
    "qwen3_vl": (
        {
            "text_config": TEXT | {"rope_parameters": {"rope_type": "default", "mrope_section": [2, 1, 1]}},
            "vision_config": {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2}
            | {"out_hidden_size": 16, "deepstack_visual_indexes": []},
            "video_token_id": VIDEO,
        },
        {"processor_class": "Qwen3VLProcessor"},
        {"image_processor_type": "Qwen2VLImageProcessorFast", "patch_size": 16},
        "<boi><image><eoi>",
    ),
    "smolvlm": (
        {"text_config": TEXT, "vision_config": EYES, "scale_factor": 2, "pad_token_id": 0},
        {"processor_class": "SmolVLMProcessor", "image_seq_len": 4},
        {"image_processor_type": "SmolVLMImageProcessor", "max_image_size": {"longest_edge": 32}},
        "<image>",
    ),
    "internvl": (
        {"text_config": TEXT, "vision_config": EYES, "image_token_id": WORDS.index("<context_image>")},
        {"processor_class": "InternVLProcessor", "image_seq_length": 4},
        {"image_processor_type": "GotOcr2ImageProcessorFast", **SQUARE},
        "<context_image>",
    ),
    "gemma3": (
        {"text_config": TEXT, "vision_config": EYES, "mm_tokens_per_image": 4},
        {"processor_class": "Gemma3Processor", "image_seq_length": 4},
        {"image_processor_type": "Gemma3ImageProcessor", **SQUARE},
        "<boi>",
    ),
    "gemma4": (
        {
            "text_config": TEXT | {"hidden_size_per_layer_input": 0},
            "vision_config": LAYERS | {"num_key_value_heads": 2, "head_dim": 8},
        },
        {
            "processor_class": "Gemma4Processor",
            "feature_extractor": {"feature_extractor_type": "Gemma4AudioFeatureExtractor"},
        },
        {"image_processor_type": "Gemma4ImageProcessor", "max_soft_tokens": 70},
        "<image>",
    ),
}


def save(family, folder):
    settings, processor, pictures, mark = FAMILIES[family]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **{"image_token_id": IMAGE} | settings)
    transformers.AutoModelForImageTextToText.from_config(config).save_pretrained(folder)
    words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "?"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.add_special_tokens([word for word in WORDS if "<" in word])
    special = {f"{name}_token": token for name, token in SPECIAL.items()}
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, eos_token="<end>", pad_token="?", extra_special_tokens=special
    ).save_pretrained(folder)
    (folder / "processor_config.json").write_text(json.dumps(processor))
    (folder / "preprocessor_config.json").write_text(json.dumps(pictures))
    (folder / "chat_template.jinja").write_text(
        "{% for message in messages %}{% for part in message.content %}"
        f"{{{{ '{mark}' if part.type == 'image' else part.text }}}} "
        "{% endfor %}{% endfor %}"
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_a_vision_model_is_shown_several_pictures(family, tmp_path):
    save(family, tmp_path)
    chat = HubChat(str(tmp_path), FLOAT32, lambda: None, must_see=False, local_files_only=True)
    turns, pictures = [Turn("user", "we saw a kite")], [Image.new("RGB", (64, 64), name) for name in ("red", "blue")]
    none, one, two = (chat._inputs(turns, pictures[:count])["input_ids"].shape[1] for count in range(3))
    assert (chat.sees, none, two - one) == (True, 4, one - none)
    assert one > none
    assert len(chat.answers(turns, 2, pictures=pictures)) == 1
