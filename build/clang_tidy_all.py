"""Runs clang-tidy on every source of some built targets: clang_tidy_all.py PATTERN...

`--config=tidy` makes a run for each library, and remembers the clean ones. This remembers nothing, but
joins sources of different libraries, so it is the quicker way to check a whole tree once.
"""

import math
import os
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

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


def main() -> None:
    by_command: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for source, arguments in compilations(" + ".join(sys.argv[1:])):
        if not source.startswith("bazel-out/") and "-Xclang=-emit-pch" not in arguments:
            by_command[_shared_part(arguments)].add(source)
    runs: list[tuple[list[str], list[str]]] = []
    for command, sources in by_command.items():
        count = math.ceil(len(sources) / _SOURCES_PER_RUN)
        # Neighbours are the likeliest to have the same private names, so they go to different runs.
        runs += [(sorted(sources)[start::count], list(command)) for start in range(count)]
    runs.sort(key=lambda run: -len(run[0]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = "".join(pool.map(lambda run: findings(*run), runs))
    print(f"clang-tidy checked {sum(len(sources) for sources, _ in runs)} sources")
    sys.exit(found or None)


if __name__ == "__main__":
    main()
