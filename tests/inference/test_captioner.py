"""SmolVLM's runner and the writer's, on tiny models with random weights."""

from dataclasses import replace

import pytest
import torch
from peft import LoraConfig, get_peft_model
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import Idefics3Config, Idefics3ForConditionalGeneration, LlamaConfig, LlamaForCausalLM

from tests.camera import scene
from tests.inference.tiny import FLOAT32
from tests.scripted import tell
from vistdesk.inference.models import captioner, language
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Llama
from vistdesk.method.write.prompts import Draft
from vistdesk.method.write.small import SmallWriter
from vistdesk.story.value import new_story

WORDS = ["?", "<image>", "<end_of_utterance>", "<|im_end|>", *"kites fly over our green hills today .".split()]
SIZES = {"hidden_size": 128, "intermediate_size": 128, "num_attention_heads": 2, "num_hidden_layers": 1}


def saved(model, folder):
    model.save_pretrained(folder)
    words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "?"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.add_special_tokens(WORDS[1:4])
    words.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture
def eyes(tmp_path):
    torch.manual_seed(0)
    text, vision = SIZES | {"model_type": "llama", "vocab_size": len(WORDS)}, {"image_size": 64, "patch_size": 4}
    config = Idefics3Config(vision_config=SIZES | vision, text_config=text, scale_factor=2, image_token_id=1)
    return saved(Idefics3ForConditionalGeneration(config), tmp_path / "eyes")


@pytest.fixture
def pen(tmp_path, monkeypatch):
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(WORDS), tie_word_embeddings=True, **SIZES))
    folder = saved(model, tmp_path / "pen")
    get_peft_model(model, LoraConfig(r=2, target_modules=r".*_proj")).save_pretrained(tmp_path / "adapter")
    monkeypatch.setattr(language, "trained_model", lambda name: tmp_path / "adapter")
    return folder


@pytest.mark.parametrize(
    ("answer", "caption"),
    [
        (Draft('Dancers by a sign that says "GO TEM".', 0), "Dancers by a sign."),
        (Draft("Two girls on a swing, one of them wearing a", 0, finished=False), "Two girls on a swing."),
        (Draft("A view over the roofs to St. Mary's church.", 0), "A view over the roofs to St. Mary's church."),
        (Draft("Hikers below Mt. Hood, one of them wear", 0, finished=False), "Hikers below Mt. Hood."),
        (Draft("A boy waves a U.S. flag. He is wear", 0, finished=False), "A boy waves a U.S. flag."),
    ],
)
def test_a_caption_is_whole_and_without_a_signs_text(eyes, monkeypatch, answer, caption):
    contents = Draft("a shop and a bicy", 0, finished=False)
    monkeypatch.setattr(captioner, "together", lambda model, works: [[[answer], [answer], [contents]]])
    (sight,) = captioner.SmolVlmCaptioner(eyes, FLOAT32).see([scene(1)], "fair")
    assert (set(sight.captions), sight.contents) == ({caption}, "a shop and a")


def test_a_photo_is_encoded_once_for_any_occasion_and_the_occasion_stays_text(eyes):
    encoded = []
    model = captioner.SmolVlmCaptioner(eyes, FLOAT32, lambda: encoded.append(1))
    assert model.see([scene(1)], "<image> day") == model.see([scene(1)], "image day")
    assert len(encoded) == 1


@pytest.mark.parametrize("kernel", [FLOAT32, Kernel(torch.device("meta"), torch.float16)], ids=["cpu", "meta"])
def test_the_pipeline_runs_on_the_runners(eyes, pen, draft, scripted, copies, monkeypatch, kernel):
    """The meta device refuses a mix of devices as a GPU does. It computes nothing, so its logits are made up."""
    logits, steps = Llama.logits, []

    def ending_soon(model, states):
        steps.append(logits(model, states).device.type)
        return 9 * torch.eye(len(WORDS))[[4, 5, 6, 11, 2, 3][len(steps) % 6]].expand(len(states), -1)

    monkeypatch.setattr(Llama, "logits", ending_soon)
    monkeypatch.setattr(language.Decoder, "_reading", lambda *arguments: None)
    writer = SmallWriter(language.AdapterWriter(pen, kernel), scripted, lambda draft: 0)
    runners = replace(scripted.models(), captioner=captioner.SmolVlmCaptioner(eyes, kernel), writer=writer)
    story = tell(new_story(draft.photos[:2]), runners, copies)
    assert (story.settled, set(steps)) == (True, {kernel.device.type})
    assert {*story.moments[0].bridge.sentence.text.split()} <= {*WORDS}
