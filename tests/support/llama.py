"""A real llama.cpp server with SmolLM2-135M-Instruct, as scripts/setup.d/llama installs them.

A test module that imports the fixture `llama` gets the model's `--llm` name, and a server that stops with the module.
Run as a program, this file writes the model as GGUF, since its publisher offers only safetensors.
"""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

HUB_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FOLDER = Path(__file__).parents[2] / ".tools" / "llama"
SERVER, GGUF = FOLDER / "env" / "bin" / "llama-server", FOLDER / "smollm2-135m-instruct.gguf"


@contextmanager
def llama_server(context=4096):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = {"--model": GGUF, "--host": "127.0.0.1", "--port": port, "--ctx-size": context, "-t": 1, "-np": 1}
    command = [SERVER, *(str(part) for option in options.items() for part in option)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            _wait_for(server, f"http://127.0.0.1:{port}/health")
            yield f"smol@http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _wait_for(server, url):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(url).status_code == 200:
                return
        time.sleep(0.2)
    raise RuntimeError(f"llama-server did not start (exit code {server.poll()})")


@pytest.fixture(scope="module")
def llama():
    if not (SERVER.exists() and GGUF.exists()):
        pytest.skip("llama.cpp is not installed; run scripts/setup --dev")
    with llama_server() as name:
        yield name


def write_gguf(target):
    import json

    import gguf
    import torch
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    folder = Path(snapshot_download(HUB_MODEL, allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_text("utf-8"))
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[gguf.MODEL_ARCH.LLAMA])
    for add, setting in {
        writer.add_block_count: "num_hidden_layers",
        writer.add_context_length: "max_position_embeddings",
        writer.add_embedding_length: "hidden_size",
        writer.add_feed_forward_length: "intermediate_size",
        writer.add_head_count: "num_attention_heads",
        writer.add_head_count_kv: "num_key_value_heads",
        writer.add_layer_norm_rms_eps: "rms_norm_eps",
        writer.add_rope_freq_base: "rope_theta",
    }.items():
        add(config[setting])

    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    tokens = [token for token, _ in sorted(tokenizer["model"]["vocab"].items(), key=lambda pair: pair[1])]
    control = {added["content"] for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    writer.add_add_bos_token(False)

    # transformers rotates the two halves of a head against each other, and llama.cpp neighbouring rows.
    head = config["hidden_size"] // config["num_attention_heads"]
    interleaved = torch.arange(head).view(2, -1).T.flatten()
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in load_file(folder / "model.safetensors").items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = weights.unflatten(0, (-1, head))[:, interleaved].flatten(0, 1)
        values, stored_as = weights.float().numpy(), None
        if values.ndim > 1:
            stored_as = gguf.GGMLQuantizationType.Q8_0
            values = gguf.quantize(values, stored_as)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values, raw_dtype=stored_as)
    for write in (writer.write_header_to_file, writer.write_kv_data_to_file, writer.write_tensors_to_file):
        write()
    writer.close()


if __name__ == "__main__":
    write_gguf(sys.argv[1])
