#!/usr/bin/env python3
"""Times `sourcedive eval` on rules with state, and checks each answer.

usage: bench/chains.py BINARY

Each question gets the best of five fresh processes, timed from start to exit. Its answer must
be within one part in a million of a closed form, or of the same rule solved plainly in
Python's floats.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations
from pathlib import Path

ROUNDS = 5


def die(sides, hit=1.0):
    """A die's faces and chances. A miss counts as 0."""
    return [(0, 1 - hit)] * (hit < 1) + [(face, hit / sides) for face in range(1, sides + 1)]


def after(steps, number, start, moves):
    """The mean of a number of the state, after some steps."""
    moves, now = cache(moves), {start: 1.0}
    for _ in range(steps):
        later = defaultdict(float)
        for state, chance in now.items():
            for target, share in moves(state):
                later[target] += chance * share
        now = later
    return sum(number(state) * chance for state, chance in now.items())


def total(gain, start, moves):
    """The mean total gain of the states that are visited, by taking one state after another out of the chain."""
    rows, sources, waiting = {}, defaultdict(set), [start]
    while waiting:
        if (state := waiting.pop()) not in rows:
            rows[state] = defaultdict(float, {"gain": gain(state), "end": not moves(state)})
            for target, share in moves(state):
                rows[state][target] += share
                sources[target].add(state)
                waiting.append(target)
    for state in sorted(rows, key=lambda state: (state == start, state)):
        row = rows.pop(state)
        row.pop(state, None)
        leaving = sum(share for target, share in row.items() if target != "gain")
        for source in sources[state] & rows.keys():
            through = rows[source].pop(state) / leaving
            for target, share in row.items():
                rows[source][target] += through * share
                sources[target].add(source)
    return row["gain"] / row["end"]


@cache
def wins(state):
    """For a duel, in which a state recurs only when both sides miss."""
    onward = [(target, share) for target, share in duel(state) if target != state]
    if not onward:
        return state[1] <= 0
    return sum(share * wins(target) for target, share in onward) / sum(share for _, share in onward)


def duel(state):
    hero, troll = state
    if hero <= 0 or troll <= 0:
        return []
    return [
        ((hero - taken, troll - dealt), p * q)
        for dealt, p in die(8, 0.8)
        for taken, q in (die(10, 0.6) if troll > dealt else [(0, 1)])
    ]


def regenerating(state):
    if min(state) <= 0:
        return []
    hero, troll = ([(min(hp + 2, 20), 1 / 4)] + [(hp - n, p * 3 / 4) for n, p in die(3)] for hp in state)
    return [((a, b), p * q) for a, p in hero for b, q in troll]


def forge(state):
    level, luck = state
    works = min(1, (max(90 - level, 40) + 3 * luck) / 100)
    if level == 50:
        return []
    return [((level + 1, 0), works)] + [((max(level - 1, 0), luck + 1), 1 - works)] * (works < 1)


def banner(state):
    pity, copies = state
    rare = min(1, (10 + 50 * max(0, pity - 59)) / 1000)
    if copies == 5:
        return [(state, 1)]
    return [((0, copies + 1), rare)] + [((pity + 1, copies), 1 - rare)] * (rare < 1)


def stickers():
    """The mean wait for the last of twelve, by inclusion and exclusion."""
    sets = (some for size in range(1, 13) for some in combinations(range(1, 13), size))
    return sum((-1) ** (len(some) + 1) * 78 / sum(some) for some in sets)


def casino(gold):
    return [(gold - 1, 0.6), (gold + 1, 0.25), (gold + 3, 0.15)] if 0 < gold < 1000 else []


def bleeding(state):
    hp, stacks = state
    left = max(0, min(hp + 3 - stacks, 200))
    return [((left, min(stacks + 1, 10)), 0.4), ((left, stacks // 2), 0.6)]


DUEL = """until(s = {hero = %s, troll = %s}, s.hero <= 0 || s.troll <= 0,
  let troll = s.troll - (chance(80%%) ? d8 : 0);
  {hero = troll > 0 && chance(60%%) ? s.hero - d10 : s.hero, troll = troll}).troll <= 0"""

# A name, the formula, and its value in floating point.
QUESTIONS = [
    ("a duel", f"p({DUEL % (70, 70)})", lambda: wins((70, 70))),
    (
        "a duel, for each HP",
        f"sum(p({DUEL % ('hp', 30)}) for hp in 1..70)",
        lambda: sum(wins((hp, 30)) for hp in range(1, 71)),
    ),
    (
        "a duel with healing",
        """p(until(s = {hero = 20, troll = 20}, s.hero <= 0 || s.troll <= 0,
             {hero = one_in(4) ? min(s.hero + 2, 20) : s.hero - d3,
              troll = one_in(4) ? min(s.troll + 2, 20) : s.troll - d3}).hero > 0)""",
        lambda: total(lambda state: state[0] > 0 >= state[1], (20, 20), regenerating),
    ),
    (
        "enhancement",
        """mean(steps(s = {level = 0, luck = 0}, s.level == 50,
             rand(100) < max(90 - s.level, 40) + 3 * s.luck
               ? {level = s.level + 1, luck = 0} : {level = max(s.level - 1, 0), luck = s.luck + 1}))""",
        lambda: total(lambda state: state[0] < 50, (0, 0), forge),
    ),
    (
        "a pity timer",
        """p(steps(s = {pity = 0, copies = 0}, s.copies == 5, rand(1000) < 10 + 50 * max(0, s.pity - 59)
             ? {pity = 0, copies = s.copies + 1} : {...s, pity = s.pity + 1}) <= 250)""",
        lambda: after(250, lambda state: state[1] == 5, (0, 0), banner),
    ),
    (
        "a sticker album",
        """mean(steps(owned = [], len(owned) == 12, sorted(unique(append(owned, pick(n => n for n in 1..12))))))""",
        stickers,
    ),
    (
        "a gambler's ruin",
        "p(until(gold = 10, gold <= 0 || gold >= 1000, gold + pick(60 => -1, 25 => 1, 15 => 3)) > 0)",
        lambda: total(lambda gold: gold >= 1000, 10, casino),
    ),
    (
        "300 turns of bleeding",
        """mean(iterate(300, s = {hp = 200, stacks = 0},
             {hp = clamp(s.hp + 3 - s.stacks, 0, 200), stacks = chance(40%) ? min(s.stacks + 1, 10) : s.stacks / 2}).hp)""",
        lambda: after(300, lambda state: state[0], (200, 0), bleeding),
    ),
    ("200,000 states", "mean(steps(x = 1000, x == 0 || x == 200000, x + 2 * rand(2) - 1))", lambda: 1000 * 199000),
]


def ask(binary, formula):
    """The seconds that one run takes, and its answer."""
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        done = subprocess.run([binary, "eval", "--json", formula], cwd=empty, capture_output=True, text=True)
        seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(done.stderr)
    return seconds, Fraction(json.loads(done.stdout)["outcomes"][0]["value"])


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.setrecursionlimit(10_000)
    sys.set_int_max_str_digits(0)
    binary = str(Path(sys.argv[1]).resolve())
    for name, formula, plainly in QUESTIONS:
        seconds, answer = min(ask(binary, formula) for _ in range(ROUNDS))
        expected = plainly()
        if abs(float(answer) - expected) > 1e-6 * expected:
            sys.exit(f"{name}: sourcedive gives {float(answer)}, and Python gives {expected}")
        print(f"{name:<24}{seconds * 1000:7.1f} ms   {float(answer):<14.8g}{len(str(answer)):6} characters", flush=True)


if __name__ == "__main__":
    main()
