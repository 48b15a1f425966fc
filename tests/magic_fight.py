"""A short fight between Ash and Gob with one of everything in it, for the tests of whatever counts it."""

MAGIC = """
rules knockback=on hit-locations=off
trait Gob reduction 50
trait Gob regeneration 1
weapon Ash maul 4d6 --no-str
power Ash might 1d6 --aid STR --activation 11
power Ash wither 1d6 --drain DEX
power Ash web 1d6 --entangle
power Ash cure 1d6 --heals
fight start
phase 2
use Ash might Ash --activation-roll 15
use Ash might Ash --activation-roll 9 --roll 5 --force
attack Ash Gob --with wither --hit --damage 4 --force
attack Ash Gob --with web --roll 12 --damage 3 --force
escape Gob --damage 6,6
attack Ash Gob --with maul --hit --stun 16 --body 7 --knockback 3 --force
use Ash cure Gob --roll 6 --force
presence Ash Gob --roll 3
act Ash bars the door --force
hurt Gob 2 --killing --multiplier 1
effect Gob venom --hurts 1d6 --no-defence --for 1turn
phase 1
fight end --damage 6
"""
