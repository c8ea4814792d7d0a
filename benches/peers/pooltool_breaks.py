#!/usr/bin/env python3
"""Time pooltool's eight-ball break (default physics and table) after JIT warm-up: pooltool_breaks.py [SECONDS]

Only pt.simulate is timed. Version 0.6.0 pins a panda3d build that is not published, so install it in two steps:
  pip install pooltool-billiards 'llvmlite<0.46' 'rich<15' numpy-quaternion click h11
  pip install --no-deps pooltool-billiards==0.6.0
"""
import json
import random
import sys
import time
from importlib.metadata import version

import numpy as np
import pooltool as pt

MAX_EVENTS = 5000


def play_break(seed):
    """The seconds that one break takes, and its number of impacts."""
    random.seed(seed)
    np.random.seed(seed)  # the rack has small random gaps
    table = pt.Table.default()
    balls = pt.get_rack(pt.GameType.EIGHTBALL, table)
    system = pt.System(table=table, balls=balls, cue=pt.Cue(cue_ball_id="cue"))
    apex = min((ball for ball in balls.values() if ball.id != "cue"), key=lambda ball: ball.xyz[1])
    system.cue.set_state(V0=8, phi=pt.aim.at_ball(system, apex.id), a=0, b=0, theta=0)
    start = time.perf_counter()
    pt.simulate(system, inplace=True, max_events=MAX_EVENTS)
    elapsed = time.perf_counter() - start
    kinds = (pt.EventType.BALL_BALL, pt.EventType.BALL_LINEAR_CUSHION, pt.EventType.BALL_CIRCULAR_CUSHION)
    return elapsed, sum(event.event_type in kinds for event in system.events)


def main():
    budget = float(sys.argv[1]) if len(sys.argv) > 1 else 8.0
    for seed in (1000, 1001, 1002):
        play_break(seed)
    seconds = shots = collisions = 0
    while seconds < budget:
        elapsed, count = play_break(shots)
        seconds, shots, collisions = seconds + elapsed, shots + 1, collisions + count
    print(json.dumps({
        "pooltool": version("pooltool-billiards"),
        "scenario": "eight_ball_break",
        "shots": shots,
        "shots_per_second": round(shots / seconds, 2),
        "collisions_per_shot": round(collisions / shots, 1),
    }))


if __name__ == "__main__":
    main()
