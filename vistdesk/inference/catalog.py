"""Which base models and trained files vistdesk uses."""

from dataclasses import dataclass

_COMMON = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "model.safetensors")


@dataclass(frozen=True)
class BaseModel:
    repo: str
    megabytes: int
    files: tuple[str, ...]
    """All that loading needs. The repositories also hold gigabytes of other formats."""


CAPTIONER = BaseModel(
    "HuggingFaceTB/SmolVLM-500M-Instruct",
    1019,
    (*_COMMON, "generation_config.json", "preprocessor_config.json", "processor_config.json", "chat_template.json"),
)
LANGUAGE = BaseModel("HuggingFaceTB/SmolLM2-360M-Instruct", 726, (*_COMMON, "generation_config.json"))
EMBEDDER = BaseModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    92,
    (
        *_COMMON,
        "modules.json",
        "sentence_bert_config.json",
        "config_sentence_transformers.json",
        "1_Pooling/config.json",
    ),
)
BASE_MODELS = (CAPTIONER, LANGUAGE, EMBEDDER)

ADAPTER_WEIGHTS = "adapter_model.safetensors"
TRAINED = {
    "commonsense": (ADAPTER_WEIGHTS,),
    "writer": (ADAPTER_WEIGHTS,),
    "pmi": ("counts.json.gz",),
    "graph": ("learned-cosine.safetensors", "learned-pmi.safetensors"),
    "knowledge": ("relations.json.gz",),
    "scorer": ("scorer.safetensors",),
}
"""The folders in `vistdesk.models`, with what was learnt. The first two adapt LANGUAGE, which is loaded once."""
