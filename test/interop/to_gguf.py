"""to_gguf.py MODEL FILE: downloads a model of the Llama architecture, and writes it in llama.cpp's format."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  # Teaches numpy the type that the weights are stored in.
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

name, out = sys.argv[1:]
paths = {
    file: Path(hf_hub_download(name, file))
    for file in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
}
config, tokenizer = (json.loads(paths[file].read_bytes()) for file in ("config.json", "tokenizer.json"))
heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(out, "llama")
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_head_count(heads["attn_q"])
writer.add_head_count_kv(heads["attn_k"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
gguf.SpecialVocab(paths["config.json"].parent, load_merges=True).add_to_gguf(writer)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for stored, tensor in load_file(paths["model.safetensors"]).items():
    target = names.get_name(stored, try_suffixes=[".weight"])
    weights = tensor.astype(np.float32 if tensor.ndim == 1 else np.float16)
    if count := heads.get(target.split(".")[-2]):
        # llama.cpp rotates neighbouring rows of a head, where the stored model rotates its two halves.
        weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    writer.add_tensor(target, weights)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
