"""A movement phase with many potentials: python -m tests.bench.heisenberg"""

import time
from random import Random

from gm.judge.year import adjudicate, start
from gm.model.orders import Hold, Move
from gm.variants import rules_for
from gm.variants.heisenberg.families import labelled, with_potentials


def crowded(rules, pieces):
    """The opening position, grown to so many pieces, with an order for every one of them."""
    random, state = Random(1), start(rules)
    units = [piece for piece in state.pieces if piece.actual]
    state = labelled(with_potentials(state, (units[at % len(units)] for at in range(pieces - len(state.pieces)))))
    orders = {}
    for piece in state.pieces:
        goals = [(to, coast) for to, coasts in state.board.reach(piece).items() for coast in coasts]
        order = Move(piece, *random.choice(goals)) if random.random() < 0.8 else Hold(piece)
        orders.setdefault(piece.power, []).append(order)
    return state, orders


def milliseconds(pieces):
    rules = rules_for(["heisenberg"])
    state, orders = crowded(rules, pieces)
    times = []
    for _ in range(5):
        began = time.process_time()
        adjudicate(rules, state.but(), orders)
        times.append(time.process_time() - began)
    return min(times) * 1000


def main():
    few, many = milliseconds(300), milliseconds(3000)
    print(f"a Heisenberg phase with 300 pieces: {few:.1f} ms (target: 100)")
    print(f"with 3,000 pieces: {many:.1f} ms, {many / few:.1f} times as long (target: about 10)")


if __name__ == "__main__":
    main()
