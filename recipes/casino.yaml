# A tiny model learns CaSiNo from nothing, in minutes on a CPU, with a fifth of the tasks held out. On a GPU, put a
# `model` in place of `scratch`, and lower the learning rate. Import the tasks first (docs/import.md):
#     comity import casino casino_train.json --out recipes/casino
scratch: {layers: 2, width: 64}
scenarios: casino
max_turns: 12
max_tokens: 48
concurrency: 64
evaluation: {limit: 200, dev_tasks: 0}
stages:
  - {method: sft, dialogues: 1024, epochs: 10, batch: 8, learning_rate: 4e-3}
