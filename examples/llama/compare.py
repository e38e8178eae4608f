"""Checks the Go decoder's logits against the transformers library, and times both.

It makes a checkpoint of random bfloat16 weights, and needs PyTorch and transformers. From the repository's root:

    python3 examples/llama/compare.py                # the shape of Llama 3.2 1B, for a GPU
    python3 examples/llama/compare.py --shape small  # a few seconds, on any machine
"""

import argparse
import copy
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy
import torch
import transformers

SHAPES = {
    "1b": dict(vocab_size=128256, hidden_size=2048, intermediate_size=8192, num_hidden_layers=16,
               num_attention_heads=32, num_key_value_heads=8, head_dim=64),
    "small": dict(vocab_size=1000, hidden_size=128, intermediate_size=512, num_hidden_layers=2,
                  num_attention_heads=8, num_key_value_heads=2, head_dim=16, initializer_range=0.1),
}
CHECKED = 32  # tokens whose logits are compared
TOLERANCE = 1e-3  # of |ours - theirs| / |theirs|, for each token
RUNS = 3
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def random_model(shape):
    config = transformers.LlamaConfig(
        **SHAPES[shape], max_position_embeddings=131072, rms_norm_eps=1e-5, tie_word_embeddings=True, eos_token_id=None,
        rope_theta=500000.0, rope_scaling=dict(rope_type="llama3", factor=32.0, low_freq_factor=1.0, high_freq_factor=4.0,
                                               original_max_position_embeddings=8192))
    with torch.device(DEVICE):
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    for weights in model.parameters():
        if weights.dim() == 1:  # a norm's gains start as ones, which would hide a decoder that ignored them
            weights.normal_(1, 0.2)
    return model.eval()


def run_go(command, folder, prompt, count, *more):
    """Returns the new tokens, and how many came in a second."""
    arguments = ["-model", folder, "-prompt", str(prompt), "-n", str(count), *more]
    out = subprocess.run(shlex.split(command) + arguments, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [int(t) for t in re.search(r"tokens:(.*)", out)[1].split()], float(re.search(r"speed: (\S+)", out)[1])


def check(model, command, folder, prompt):
    path = Path(folder, "logits")
    tokens, _ = run_go(command, folder, prompt, CHECKED, "-logits", path)
    ours = torch.from_numpy(numpy.fromfile(path, "<f4")).view(CHECKED, -1).to(DEVICE)
    text = torch.tensor([prompt + tokens[:-1]], device=DEVICE)
    exact = copy.deepcopy(model).float()(text).logits[0, -CHECKED:]

    def error(logits):
        return ((logits - exact).norm(dim=1) / exact.norm(dim=1)).max().item()

    same = sum(a == b for a, b in zip(tokens, exact.argmax(dim=1).tolist()))
    print(f"logits differ from transformers in float32 by at most {error(ours):.1e}, and {same} of {CHECKED} tokens are its choice")
    print(f"its own in bfloat16 differ by {error(model(text).logits[0, -CHECKED:].float()):.1e}")
    if not error(ours) <= TOLERANCE or tokens != ours.argmax(dim=1).tolist():
        sys.exit("the Go decoder is wrong")


class Clock:
    """A streamer. It is given the prompt, and then each new token."""

    def __init__(self):
        self.times = []

    def put(self, _):
        self.times.append(time.perf_counter())

    def end(self):
        pass


def run_transformers(model, prompt, count, **options):
    clock, text = Clock(), torch.tensor([prompt], device=DEVICE)
    model.generate(text, attention_mask=torch.ones_like(text), max_new_tokens=count, do_sample=False, streamer=clock, **options)
    return (len(clock.times) - 2) / (clock.times[-1] - clock.times[1])


def memory_limit(model):
    """Returns the tokens a second at which the weights would be read as fast as a large copy moves bytes."""
    source = torch.empty(1 << 30, dtype=torch.uint8, device=DEVICE).random_()
    target, times = torch.empty_like(source), []
    for _ in range(21):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        target.copy_(source)
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / 1000)
    return 2 * source.nbytes / statistics.median(times) / sum(w.nbytes for w in model.parameters())


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shape", choices=SHAPES, default="1b")
    parser.add_argument("--command", default="go run ./examples/llama", help="runs the Go decoder")
    parser.add_argument("--keep", metavar="FOLDER", help="leave the checkpoint there")
    parser.add_argument("--prompt", type=int, default=128, help="its length")
    parser.add_argument("--tokens", type=int, default=256, help="how many are timed")
    parser.add_argument("--no-compile", action="store_true", help="torch.compile takes a minute or more")
    args = parser.parse_args()
    if args.prompt < 1 or args.tokens < 2:
        parser.error("the prompt needs a token, and timing needs two")
    if args.keep and Path(args.keep).exists():
        parser.error(f"{args.keep} exists already")
    sys.stdout.reconfigure(line_buffering=True)
    print(f"transformers {transformers.__version__}, PyTorch {torch.__version__}, on {torch.cuda.get_device_name() if DEVICE == 'cuda' else 'the CPU'}")

    torch.manual_seed(1)
    model = random_model(args.shape)
    prompt = torch.randint(model.config.vocab_size, (args.prompt,)).tolist()
    limit = memory_limit(model) if DEVICE == "cuda" else None

    def report(name, run):
        run()  # compiles
        rate = statistics.median(run() for _ in range(RUNS))
        print(f"{name:<24}{rate:6.0f} tokens a second" + (f", {rate / limit:.0%} of the memory's limit of {limit:.0f}" if limit else ""))

    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or scratch
        model.save_pretrained(folder)
        check(model, args.command, folder, prompt)
        report("gokernel", lambda: run_go(args.command, folder, prompt, args.tokens)[1])
        report("gokernel, -burst 1", lambda: run_go(args.command, folder, prompt, args.tokens, "-burst", "1")[1])
    report("transformers, eager", lambda: run_transformers(model, prompt, args.tokens))
    if DEVICE == "cuda" and not args.no_compile:
        # With a static cache, generate compiles the step, and replays it as a CUDA graph.
        report("transformers, compiled", lambda: run_transformers(model, prompt, args.tokens, cache_implementation="static"))


if __name__ == "__main__":
    main()
