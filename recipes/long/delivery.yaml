id: delivery
family: quantity
behaviours: [reticent, impatient]
context: A shop orders crates of pears. It takes as many as the farm can get to it.
plan:
  crates: {type: integer, min: 1, max: 12, label: crates ordered}
roles:
  Caller:
    goal: Order as many crates as you can get.
  Clerk:
    goal: Promise only what can be done.
    facts:
      harvest: {type: integer, min: 1, max: 12, value: 9, label: harvest, says: "The harvest is {} crates."}
      van: {type: integer, min: 1, max: 12, worlds: [4, 8], label: van, says: "The van holds {} crates."}
      cellar: {type: integer, min: 1, max: 12, value: 7, label: cellar, says: "The cellar holds {} crates."}
      licence: {type: integer, min: 1, max: 12, value: 11, label: licence, says: "The licence allows {} crates."}
rules:
  the order can be delivered: crates <= min(harvest, van, cellar, licence)
  the order is as large as it can be: crates >= min(harvest, van, cellar, licence)
