"""Runs clang-tidy on the sources of some built targets: clang_tidy_all.py COMMIT PATTERN...

`--config=tidy` makes a run for each library, and remembers the clean ones. This remembers nothing, but
joins sources of different libraries, so it is the quicker way to check a whole tree once. Unless
COMMIT is empty, it checks only what has changed since then.
"""

import math
import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clang_tidy import findings
from compile_commands import compilations

_SOURCES_PER_RUN = 24


def _shared_part(arguments: list[str]) -> tuple[str, ...]:
    """The command without the names of its source and outputs."""
    takes_file = ("-c", "-o", "-MF")
    return tuple(
        word
        for previous, word in zip(["", *arguments], arguments)
        if previous not in takes_file
        and word not in (*takes_file, "-MD", "-Werror")
        and not word.startswith("-frandom-seed=")
    )


def _changed(sources: set[str], commit: str) -> set[str]:
    """Those that have changed since the commit, and one that includes each header that has."""
    diff = subprocess.run(["git", "diff", "--name-only", commit, "--"], capture_output=True, text=True)
    untracked = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], text=True)
    files = set((diff.stdout + untracked).splitlines())
    # A shallow clone may lack the commit.
    if diff.returncode != 0:
        return sources
    changed = sources & files
    texts = {source: Path(source).read_text(encoding="utf-8") for source in sorted(sources)}
    for header in sorted(file for file in files if file.endswith(".h")):
        includers = [source for source, text in texts.items() if f'#include "{header}"' in text]
        if changed.isdisjoint(includers):
            changed.update(includers[:1])
    return changed


def main() -> None:
    commit, *patterns = sys.argv[1:]
    by_command: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for source, arguments in compilations(" + ".join(patterns)):
        if not source.startswith("bazel-out/") and "-Xclang=-emit-pch" not in arguments:
            by_command[_shared_part(arguments)].add(source)
    if commit:
        changed = _changed(set().union(*by_command.values()), commit)
        for sources in by_command.values():
            sources &= changed
    runs: list[tuple[list[str], list[str]]] = []
    for command, sources in by_command.items():
        count = math.ceil(len(sources) / _SOURCES_PER_RUN)
        # Neighbours are the likeliest to have the same private names, so they go to different runs.
        runs += [(sorted(sources)[start::count], list(command)) for start in range(count)]
    runs.sort(key=lambda run: -len(run[0]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        has_failed = False
        for found in pool.map(lambda run: findings(*run), runs):
            print(found, end="", flush=True)
            has_failed |= bool(found)
    print(f"clang-tidy checked {sum(len(sources) for sources, _ in runs)} sources")
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
