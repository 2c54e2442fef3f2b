# A tiny model learns to be MultiWOZ's assistant, in minutes on a CPU, with a fifth of the tasks held out. On a GPU, put
# a `model` in place of `scratch`, and lower the learning rate. Import the tasks first (docs/import.md), from a file
# whose name tells no other split than train:
#     comity import multiwoz goals.json --split train --out recipes/multiwoz
scratch: {layers: 2, width: 64}
scenarios: multiwoz
role: Assistant
max_turns: 12
max_tokens: 24
concurrency: 64
evaluation: {limit: 200, dev_tasks: 0}
stages:
  - {method: sft, dialogues: 1024, epochs: 5, batch: 4, learning_rate: 4e-3}
