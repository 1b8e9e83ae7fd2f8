#!/usr/bin/env python3
"""Races `sourcedive eval` against icepool on questions that a wiki asks.

usage: bench/odds.py BINARY        (after `pip install icepool`)

Each side gets the best of five fresh processes. sourcedive is timed from start to exit, and
icepool without Python's start and the import. A result that differs fails the run.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

ROUNDS = 5

# A name, the formula, and the same question for icepool.
QUESTIONS = [
    ("a long fight", "p(80d12 > 550)", "(80 @ d(12)).probability('>', 550)"),
    ("best rolls kept", "mean(keep_highest(10, 30, d30))", "d(30).highest(30, 10).mean()"),
    ("lucky damage", "mean(best(4, 12d40))", "(12 @ d(40)).highest(4, 1).mean()"),
    ("armor soaks", "mean(max(9d25 - 6d30, 1))", "(9 @ d(25) - 6 @ d(30)).clip(1, None).mean()"),
    ("a swarm of bites", "p(dice(5d10, 8) > 150)", "((5 @ d(10)) @ d(8)).probability('>', 150)"),
    ("hits to kill", "mean_tries(2d10, 400)", "(2 @ d(10)).mean_time_to_sum(400)"),
    (
        "a volley with misses",
        "p(repeat(60, if chance(70%) then d8 else 0) > 200)",
        "(60 @ coin(7, 10).if_else(d(8), 0)).probability('>', 200)",
    ),
    (
        "twenty dependent steps",
        "mean(let x = d50; " + "let x = x - x / 4 + d20; " * 20 + "x)",
        "d(50).map(lambda x: x - x // 4 + d(20), repeat=20).mean()",
    ),
]

PEER = """
import sys, time
from icepool import coin, d
start = time.perf_counter()
answer = eval(sys.argv[1])
print(time.perf_counter() - start, answer)
"""


def ask_icepool(question: str) -> tuple[float, Fraction]:
    seconds, answer = subprocess.check_output([sys.executable, "-c", PEER, question], text=True).split()
    return float(seconds), Fraction(answer)


def ask_sourcedive(binary: Path, formula: str, folder: str) -> tuple[float, Fraction]:
    start = time.perf_counter()
    printed = subprocess.check_output([binary, "eval", "--json", formula], cwd=folder)
    seconds = time.perf_counter() - start
    return seconds, Fraction(json.loads(printed)["outcomes"][0]["value"])


def main(binary: Path) -> None:
    logs = []
    with tempfile.TemporaryDirectory() as no_wiki:
        for name, formula, question in QUESTIONS:
            theirs, expected = min(ask_icepool(question) for _ in range(ROUNDS))
            ours, answer = min(ask_sourcedive(binary, formula, no_wiki) for _ in range(ROUNDS))
            if answer != expected:
                sys.exit(f"{name}: the answers differ")
            logs.append(math.log(theirs / ours))
            print(f"{name:24} icepool {theirs * 1e3:6.1f} ms  sourcedive {ours * 1e3:5.1f} ms  {theirs / ours:5.1f}x")
    print(f"geometric mean {math.exp(sum(logs) / len(logs)):.1f}x")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
