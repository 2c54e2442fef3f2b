# Savoir on a model of half a million parameters, in minutes on a CPU. The start imitates a teacher that talks properly
# and guesses the outcome, so it has the deciding left to learn. It takes two rounds of sft to copy figures reliably.
scratch: {layers: 3, width: 96}
scenarios: scenarios
vary: 400
held_out: 0.0625
max_turns: 10
max_tokens: 32
concurrency: 64
evaluation: {dev_tasks: 96}
stages:
  - {method: sft, teacher: guesser, only_verified: false, dialogues: 4000, epochs: 3, learning_rate: 2e-3}
  - {method: sft, teacher: guesser, only_verified: false, dialogues: 4000, epochs: 3, learning_rate: 1.5e-3}
  - method: savoir
    partner: simulator
    dialogues: 1536
    budget: 8
    batch: 32
    minibatch: 32
    epochs: 1
    updates: 150
    learning_rate: 1e-4
    kl: 0.05 # keeps the policy to replies that the reward model can judge
    reward_epochs: 4
    reward_learning_rate: 3e-4
