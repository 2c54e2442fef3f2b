"""Turns per minute of `hf/` beside Transformers' `generate_batch` and `generate`, on the same conversations.

    python benchmarks/local_model.py [--dtype bfloat16] [--threads 1] [--gguf FILE...]

All decode greedily. Every conversation has a system prompt of about 300 tokens, of which the first third is
common to all, and four turns. `generate` plays only the first few conversations, since its rate does not depend on
how many there are; their text is compared. `generate_batch` is given each round of turns at once, and keeps its
prefix cache between them. Loading is not timed. In float32, other text or less than 4× `generate` is a failure.
Each `--gguf` file, a conversion of the same model, is served by the `llama-server` on PATH with a slot a conversation.

The share of the matrix-multiply rate counts only what the linear layers must do, with each distinct token read once.
It is against the best of several large square products in the same dtype, on the CPU.
"""

import argparse
import asyncio
import contextlib
import http.client
import random
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, ContinuousBatchingConfig, GenerationConfig

from comity.models.local import LocalModel
from comity.models.protocol import Request
from comity.models.specs import open_model

TARGET = 4
RULES = (
    "You are one of two people who must settle on a plan. Stay in your role and speak in the first person. Keep each "
    "turn to one or two sentences. You know only what is written below and what the other person tells you, so ask "
    "when you need a fact, and never invent one. Do not agree to anything that breaks one of your own limits. When "
    "the talk is over, each of you will write down the plan alone, and the two records must match.\n\n"
)
STORY = (
    "You are {me}, and you are talking to {you}. The two of you share {thing}, which broke down {days} days ago. A "
    "local firm has quoted {cost} dollars for the repair, and will hold that price until the end of the week. They "
    "can come on any weekday between nine and five, and the work takes about {hours} hours. One of you has to be "
    "there the whole time to let them in and sign for the work. You need to agree on the day, on who stays, and on "
    "how much each of you pays. The two shares must add up to the quote.\n\nYour goal is to get the repair booked "
    "without paying more than you can afford, and to stay on good terms with {you}.\n\nOnly you know this: you can "
    "pay at most {limit} dollars this month, because your rent has just gone up. You are away all day on {day}, and "
    "cannot move that trip. Last time you paid the whole bill, and you would like that to be remembered."
)
NAMES = ["Ana", "Bo", "Chidi", "Dara", "Eli", "Farah", "Gus", "Hana", "Ivo", "Jun", "Kemi", "Lars"]
THINGS = ["a boiler", "a garden gate", "a washing machine", "a kiln", "a printer", "a garage door", "a water pump"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
PARTNER = [
    "Hi {me}, I have seen the quote of {cost} dollars. How do you think we should split it?",
    "I could manage about half, but not much more. What is the most that you can pay?",
    "That might work. I can stay at home on {day}, or else on the day after. Which suits you?",
    "Good. Please say the whole plan back to me, so that we both write down the same thing.",
]


def script(seed):
    """A system prompt, and the partner's turns."""
    draw = random.Random(seed)
    me, you = draw.sample(NAMES, 2)
    facts = {"me": me, "you": you, "thing": draw.choice(THINGS), "day": draw.choice(DAYS), "days": draw.randint(2, 9)}
    facts |= {"cost": draw.randrange(200, 900, 10), "limit": draw.randrange(90, 400, 10), "hours": draw.randint(2, 6)}
    return RULES + STORY.format(**facts), [line.format(**facts) for line in PARTNER]


async def play(seed, answer):
    system, lines = script(seed)
    messages = [{"role": "system", "content": system}]
    for line in lines:
        messages.append({"role": "user", "content": line})
        messages.append({"role": "assistant", "content": await answer(list(messages))})
    return [message["content"] for message in messages[2::2]]


async def measure(label, conversations, answer, cpu_time=time.process_time):
    await answer([{"role": "user", "content": "Say yes."}])
    wall, cpu = time.perf_counter(), cpu_time()
    played = await asyncio.gather(*(play(seed, answer) for seed in range(conversations)))
    wall, cpu = time.perf_counter() - wall, cpu_time() - cpu
    turns = [turn for conversation in played for turn in conversation]
    per_minute, per_cpu_minute = 60 * len(turns) / wall, 60 * len(turns) / cpu
    words = sum(len(turn.split()) for turn in turns) / len(turns)
    print(f"{label:15}{len(turns):4} turns of {words:.0f} words: {per_minute:.1f} a minute, ", end="")
    print(f"{per_cpu_minute:.1f} a CPU minute", flush=True)
    return turns, per_minute, per_cpu_minute


async def measure_generate(arguments):
    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    model = AutoModelForCausalLM.from_pretrained(arguments.model, dtype=arguments.dtype).to(arguments.device)

    async def answer(messages):
        inputs = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
        ids = model.generate(**inputs.to(model.device), do_sample=False, max_new_tokens=arguments.max_tokens)
        return tokenizer.decode(ids[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True).strip()

    return await measure("generate", arguments.compared, answer)


async def measure_generate_batch(arguments):
    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    model = AutoModelForCausalLM.from_pretrained(arguments.model, dtype=arguments.dtype).to(arguments.device)
    greedy = GenerationConfig(do_sample=False, max_new_tokens=arguments.max_tokens, eos_token_id=tokenizer.eos_token_id)
    cache = ContinuousBatchingConfig(page_size=32, num_blocks=32 * arguments.conversations, max_batch_tokens=256)
    waiting = []

    async def answer(messages):
        ids = tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
        waiting.append((ids, reply := asyncio.Future()))
        await asyncio.sleep(0)  # for the round's other turns
        if not reply.done():
            prompts, replies = zip(*waiting, strict=True)
            waiting.clear()
            made = model.generate_batch(list(prompts), greedy, cache, progress_bar=False, persistent_manager=True)
            for each, output in zip(replies, made.values(), strict=True):
                each.set_result(tokenizer.decode(output.generated_tokens, skip_special_tokens=True).strip())
        return await reply

    try:
        return await measure("generate_batch", arguments.conversations, answer)
    finally:
        model.destroy_cached_continuous_batching_manager()


def is_ready(port):
    with contextlib.suppress(OSError), contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


async def measure_llama_cpp(gguf, arguments):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    slots = arguments.conversations
    flags = {"model": gguf, "port": port, "threads": arguments.threads, "parallel": slots, "ctx-size": 1024 * slots}
    command = ["llama-server", "--offline", *(str(each) for key in flags for each in (f"--{key}", flags[key]))]
    model = open_model(
        f"openai/gguf@http://127.0.0.1:{port}/v1", {"temperature": 0, "max_tokens": arguments.max_tokens}
    )

    async def answer(messages):
        return (await model.reply(Request(messages))).text

    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not is_ready(port):  # a 503 would make the client slow down
                await asyncio.sleep(0.2)
            return await measure(f"{Path(gguf).stem} ", slots, answer, lambda: sum(server.cpu_times()[:2]))
        finally:
            await model.close()
            server.terminate()


def needed_operations(arguments, replies):
    """Those of the linear layers: for each distinct prefix of a prompt and its reply, and the head's for each reply."""
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(arguments.model))
    head = model.get_output_embeddings().weight.numel()
    body = sum(layer.weight.numel() for layer in model.modules() if isinstance(layer, torch.nn.Linear)) - head
    prefixes = {}
    for reply in replies:
        node = None
        for token in (*reply.sampled.prompt_ids, *reply.sampled.ids[:-1]):
            node = prefixes.setdefault((node, token), len(prefixes))
    return 2 * (body * len(prefixes) + head * sum(reply.completion_tokens for reply in replies))


def matrix_rate(dtype, size=1536):
    """Operations in a CPU second."""
    matrix, seconds = torch.randn(size, size).to(getattr(torch, dtype)), []
    for _ in range(10):
        began = time.process_time()
        matrix @ matrix
        seconds.append(time.process_time() - began)
    return 2 * size**3 / min(seconds)


async def measure_comity(arguments):
    options = {name: getattr(arguments, name) for name in ("device", "dtype", "threads", "max_tokens")}
    model = LocalModel(arguments.model, options | {"temperature": 0, "sampled": True})
    replies = []

    async def answer(messages):
        replies.append(reply := await model.reply(Request(messages)))
        return reply.text

    try:
        turns, per_minute, per_cpu_minute = await measure("hf/", arguments.conversations, answer)
    finally:
        await model.close()
    if arguments.device == "cpu":
        reached = needed_operations(arguments, replies[1:]) / (60 * len(turns) / per_cpu_minute)
        most = matrix_rate(arguments.dtype)
        print(f"{reached / 1e9:.1f} GFLOP a CPU second: {reached / most:.0%} of a large product's {most / 1e9:.1f}")
    return turns, per_minute, per_cpu_minute


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--conversations", type=int, default=32)
    parser.add_argument("--compared", type=int, default=4, help="how many of them `generate` plays too")
    parser.add_argument("--max-tokens", type=int, default=48)
    parser.add_argument("--gguf", nargs="+", default=[])
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    print(f"{arguments.model}, {arguments.dtype}, {arguments.device}, threads: {arguments.threads}")

    ours, our_rate, our_cpu_rate = asyncio.run(measure_comity(arguments))
    served = [partial(measure_llama_cpp, file) for file in arguments.gguf]
    for peer in (*served, measure_generate_batch, measure_generate):  # the last is the one that the result is held to
        theirs, their_rate, their_cpu_rate = asyncio.run(peer(arguments))
        same = sum(one == other for one, other in zip(ours, theirs, strict=False))
        print(f"  hf/ is {our_rate / their_rate:.1f}× by the clock, {our_cpu_rate / their_cpu_rate:.1f}× by CPU time,")
        print(f"  with the same text in {same} of {len(theirs)} turns")
    return arguments.dtype == "float32" and (our_rate < TARGET * their_rate or same < len(theirs))


if __name__ == "__main__":
    sys.exit(main())
