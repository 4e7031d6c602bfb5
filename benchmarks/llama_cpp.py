"""Give llama.cpp a SmolLM2 or SmolLM3 at eight bits a weight, and time its decoding.

python -m benchmarks.llama_cpp MODEL_FOLDER FILE.gguf    makes a file that llama-server can serve
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import gguf
import torch
from safetensors.torch import load_file

from vistdesk.method.write.small import DRAFTS


def write_gguf(folder: Path, path: Path) -> None:
    config, tokenizer = (json.loads((folder / name).read_bytes()) for name in ("config.json", "tokenizer.json"))
    writer = gguf.GGUFWriter(path, config["model_type"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens, special = tokenizer["model"]["vocab"] | added, set(added.values())
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm" if config["model_type"] == "llama" else "llama-bpe")
    writer.add_token_list(sorted(tokens, key=tokens.get))
    writer.add_token_types(
        [gguf.TokenType.CONTROL if i in special else gguf.TokenType.NORMAL for i in range(len(tokens))]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, tensor in (item for shard in folder.glob("*.safetensors") for item in load_file(shard).items()):
        if "q_proj" in name or "k_proj" in name:  # llama.cpp turns neighbouring values together
            tensor = tensor.view(-1, 2, half, tensor.shape[1]).transpose(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.dim() == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(
            names.get_name(name, (".weight",)), gguf.quantize(tensor.float().numpy(), kind), raw_dtype=kind
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def rates(programs: Path, folder: Path, tokens: int) -> dict[int, float]:
    """Tokens a second for one answer, and for as many as we draft. The best of three."""
    with TemporaryDirectory() as scratch:
        write_gguf(folder, model := Path(scratch, "model.gguf"))
        options = f"-t {torch.get_num_threads()} -c 2048 -npp 1 -ntg {tokens} -npl {','.join([f'1,{DRAFTS}'] * 3)} -kvu"
        command = [
            str(programs / "llama-batched-bench"),
            "-m",
            str(model),
            *options.split(),
            "--output-format",
            "jsonl",
        ]
        lines = subprocess.run(command, capture_output=True, check=True, text=True).stdout.splitlines()
    runs = [json.loads(line) for line in lines if line.startswith("{")]
    return {count: max(run["speed_tg"] for run in runs if run["pl"] == count) for count in (1, DRAFTS)}


if __name__ == "__main__":
    write_gguf(*map(Path, sys.argv[1:]))
