"""Models from folders, made here with random weights."""

import json
from functools import partial

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from tests.inference.hub.stand_in import COMMIT
from tests.inference.tiny import CPU, FLOAT32
from vistdesk.inference.chat.hub_chat import HubChat
from vistdesk.inference.chat.other_models import load_other
from vistdesk.inference.models.embedder import SentenceEmbedder
from vistdesk.method.protocols import Turn
from vistdesk.system.errors import VistdeskError

WORDS = "? <end> we saw a kite and it flew".split()
WRITER = partial(HubChat, kernel=FLOAT32, interrupt=lambda: None, must_see=False)
LOADERS = [WRITER, partial(WRITER, must_see=True), partial(SentenceEmbedder, device=CPU)]


@pytest.fixture
def folder(home):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1}
    config = LlamaConfig(vocab_size=len(WORDS), eos_token_id=1, max_position_embeddings=64, **sizes)
    LlamaForCausalLM(config).save_pretrained(home / "mine")
    words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "?"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>").save_pretrained(home / "mine")
    return home / "mine"


def test_a_writer_from_a_folder_follows_the_seed_and_reads_markup_as_text(folder):
    chat, revision = load_other("writer", str(folder), WRITER, pytest.fail)
    assert revision == ("mine", "folder")
    first, again, other = (chat.answers([Turn("user", "we saw")], 8, 3, seed) for seed in (1, 1, 2**59))
    assert (len(first), first == again, first == other) == (3, True, False)
    assert "<end>" not in chat._plain("a <end> kite")
    with pytest.raises(VistdeskError, match="cannot read a prompt of 70 tokens"):
        chat.answers([Turn("user", "kite " * 70)], 8)


@pytest.mark.parametrize("load", LOADERS)
def test_a_models_own_code_is_never_run(folder, load):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')", encoding="utf-8")
    classes = dict.fromkeys(("AutoConfig", "AutoModel", "AutoModelForCausalLM"), "own.Own")
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(VistdeskError, match="code of its own"):
        load_other("model", str(folder), load, pytest.fail)
    assert not (folder / "ran").exists()


@pytest.mark.parametrize("load", LOADERS)
@pytest.mark.parametrize(("name", "message"), [("gone", "gone is neither a folder nor"), ("", "cannot be loaded")])
def test_what_is_no_model_is_named(tmp_path, load, name, message):
    with pytest.raises(VistdeskError, match=message):
        load_other("model", str(tmp_path / name), load, pytest.fail)


@pytest.mark.parametrize("load", LOADERS[::2])
def test_no_kernel_that_a_model_names_is_fetched(folder, load, monkeypatch):
    asked = []
    monkeypatch.setattr("transformers.integrations.hub_kernels.get_kernel", lambda name, **_: asked.append(name))
    config = json.loads((folder / "config.json").read_bytes())
    (folder / "config.json").write_text(json.dumps(config | {"attn_implementation": "someone/attention"}))
    load_other("model", str(folder), load, pytest.fail)
    assert not asked


def test_a_model_without_eyes_is_no_captioner(folder):
    with pytest.raises(VistdeskError, match="cannot be asked about a photo"):
        load_other("captioner", str(folder), LOADERS[1], pytest.fail)


@pytest.fixture
def sharded(hub, folder):
    """On a hub that, like some mirrors, lists no repository."""
    LlamaForCausalLM.from_pretrained(folder).save_pretrained(folder, max_shard_size=4000)
    (folder / "model.safetensors").unlink(missing_ok=True)
    hub.files.clear()
    hub.files |= {file.name: file.read_bytes() for file in folder.iterdir()}
    hub.revisions["main"] = hub.files
    return hub


def test_shards_are_fetched_by_name_and_then_used_offline(sharded):
    assert len([name for name in sharded.files if name.endswith(".safetensors")]) > 1
    chat, revision = load_other("writer", "some/model", WRITER, lambda progress: None)
    assert (revision, chat.sees) == (("some/model", COMMIT), False)
    sharded.paths.clear()
    load_other("writer", "some/model", WRITER, pytest.fail)
    assert not sharded.paths


def test_an_index_cannot_name_a_file_elsewhere(sharded):
    sharded.files["model.safetensors.index.json"] = b'{"weight_map": {"a": "../../a.safetensors"}}'
    with pytest.raises(VistdeskError, match="not its own weights"):
        load_other("writer", "some/model", WRITER, lambda progress: None)


def test_the_hubs_refusal_is_named(hub):
    hub.revisions, hub.refusal = {}, 403
    with pytest.raises(VistdeskError, match="answered HTTP 403"):
        load_other("writer", "some/model", WRITER, lambda progress: None)
