# SmolLM2-135M-Instruct imitates the tutor on the bundled suite, and is tested on its 240 test tasks. It takes about two
# and a half hours on one core. On a GPU, raise `dialogues` and add a stage of `pacpo` with `lambda_by: turn`.
model: HuggingFaceTB/SmolLM2-135M-Instruct
lora: {rank: 16, alpha: 32}
vary: 12
max_turns: 16
max_tokens: 96
concurrency: 64
tokens_at_once: 1024
evaluation: {dev_tasks: 0}
stages:
  - {method: sft, dialogues: 1024, records: 0.25, epochs: 1, batch: 2, learning_rate: 8e-4}
