"""Small fights to simulate, set up from the lines that a GM would type."""

from cli.context import CommandContext
from cli.grammar import words
from ledger import Campaign
from projections.simulation import running
from projections.simulation.encounter import EVERY_SIDE, encounter
from projections.simulation.trial import Trials


def fight(lines, tactics="plain", **by_side):
    context = CommandContext(campaign=Campaign.in_memory(seed=1))
    for line in lines.strip().splitlines():
        context.execute(words.split(line))
    return encounter(context.campaign.state, tactics={EVERY_SIDE: tactics, **by_side})


def tally(encounter, trials, cores=1):
    return running.run([encounter], trials, ["1"], cores=cores)[0]


def commands(encounter, number=0):
    return [move.command for move in Trials(encounter, "1").moves(number)]
