#!/usr/bin/env python3
"""Times `check` on the project's wiki in one language, and with every page translated into two more.

Usage: bench/languages.py target/dist/sourcedive
"""

import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
RUNS = 3


def translated(page: str) -> str:
    """The same page, which shows its formulas and characters and declares none."""

    def formulas(block: re.Match[str]) -> str:
        names = re.findall(r"(?m)^def (\w+)", block[1]) + re.findall(r"(?m)^show: (.*)", block[1])
        return f"```formula\nshow: {', '.join(names)}\n```"

    page = re.sub(r"(?s)```formula(.*?)```", formulas, page)
    page = re.sub(r"(?s)```character\nname: (\w+).*?```", r"```character\nshow: \1\n```", page)
    return re.sub(r"(?m)^aliases:.*\n", "", page)


def write_wiki(folder: Path, translations: list[str]) -> None:
    shutil.copytree(PROJECT / "content", folder / "content", ignore=shutil.ignore_patterns("*.ja.md"))
    settings = re.sub(r"(?m)^(translations|history) .*\n", "", (PROJECT / "sourcedive.toml").read_text())
    (folder / "sourcedive.toml").write_text(f"translations = {translations}\n{settings}")
    for page in list((folder / "content").rglob("[!_]*.md")):
        for tag in translations:
            page.with_suffix(f".{tag}.md").write_text(translated(page.read_text()))


def cpu_seconds(program: str, folder: Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run = subprocess.run([program, "check", folder], capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    times = []
    for translations in ([], ["de", "ja"]):
        with tempfile.TemporaryDirectory() as folder:
            write_wiki(Path(folder), translations)
            times.append(min(cpu_seconds(sys.argv[1], Path(folder)) for _ in range(RUNS)))
    print(f"one language {times[0]:.1f} s of CPU, three {times[1]:.1f} s: {times[1] / times[0]:.2f} times as much")


if __name__ == "__main__":
    main()
