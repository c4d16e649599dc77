"""A llama.cpp server on loopback. Only token prefixes matter, so its model has random weights."""

import json
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import numpy
from huggingface_hub import hf_hub_download

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
WIDTH, CONTEXT = 32, 16384
# The system prompt, then the tools, then the turns. It leaves out the ids of tool calls.
TEMPLATE = """\
<|im_start|>system
{% if messages[0].role == 'system' %}{{ messages[0].content }}{% endif %}
{% for tool in tools or [] %}{{ tool | tojson }}
{% endfor %}<|im_end|>
{% for message in messages %}{% if not (loop.first and message.role == 'system') %}\
<|im_start|>{{ message.role }}
{{ message.content or '' }}\
{% for call in message.tool_calls or [] %}\
<tool_call>{{ call.function.name }} {{ call.function.arguments | tojson }}</tool_call>\
{% endfor %}<|im_end|>
{% endif %}{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def write_model(path):
    tokenizer = json.loads(Path(hf_hub_download(TOKENIZER, "tokenizer.json")).read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    merges = [m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(CONTEXT)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if each in special else kinds.NORMAL for each in tokens])
    writer.add_token_merges(merges)
    writer.add_eos_token_id(vocabulary["<|im_end|>"])
    writer.add_add_bos_token(False)
    squares = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    shapes = {"token_embd": (len(tokens), WIDTH)}
    shapes |= dict.fromkeys(("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"), (WIDTH,))
    shapes |= {f"blk.0.{name}": (WIDTH, WIDTH) for name in squares}
    rng = numpy.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", rng.normal(0, 0.02, shape).astype("float32"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def post(url, body):
    request = urllib.request.Request(url, json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    with _OPENER.open(request, timeout=120) as response:
        return json.load(response)


def empty_cache(url):
    post(f"{url}/slots/0?action=erase", {})


@contextmanager
def running(folder):
    """Yields its URL. It has one slot, so it caches only the last prompt."""
    write_model(folder / "tiny.gguf")
    (folder / "template").write_text(TEMPLATE)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"-m tiny.gguf --host 127.0.0.1 --port {port} -t 1 -np 1 -c {CONTEXT} --cache-ram 0"
    options += " --jinja --chat-template-file template --offline --no-webui --slot-save-path ."
    log, url = folder / "server.log", f"http://127.0.0.1:{port}"
    command = ["llama-server", *options.split()]
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            _wait_for(url, server, log)
            yield url
        finally:
            server.terminate()


def _wait_for(url, server, log):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), _OPENER.open(f"{url}/health", timeout=5):
            return
        time.sleep(0.2)
    raise SystemExit(f"llama-server did not start:\n{log.read_text()[-2000:]}")
