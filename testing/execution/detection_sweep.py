#!/usr/bin/env python3
"""Usage: detection_sweep.py FOLDER RUN [LEAST_PERCENT]

Measures how much generated inputs tell. Each Vulkan module of FOLDER/manifest.tsv that stores
anything is compared by the program RUN, with default flags, with two broken copies: one with every
store dropped, and one with an arithmetic instruction changed at random. A copy is noticed if its
results differ, or if it has undefined behaviour where the module has none.

It prints each miss with its reason, and exits with 1 if too few copies without stores are noticed.
"""

import collections
import csv
import pathlib
import random
import re
import struct
import subprocess
import sys
import tempfile

HEADER_WORDS = 5
# OpStore, OpCopyMemory, OpImageWrite, OpAtomicStore and OpCooperativeMatrixStoreKHR.
STORES = {62, 63, 99, 228, 4458}
I_ADD, F_ADD, I_SUB, F_SUB, I_MUL, F_MUL, S_DIV, F_DIV = 128, 129, 130, 131, 132, 133, 135, 136
# Each takes the operands of the one that it replaces, so the copy stays valid.
REPLACEMENTS = {
    I_ADD: I_SUB,
    I_SUB: I_ADD,
    I_MUL: I_ADD,
    S_DIV: I_MUL,
    F_ADD: F_SUB,
    F_SUB: F_ADD,
    F_MUL: F_ADD,
    F_DIV: F_MUL,
}
NOTICED = "noticed"

Instruction = list[int]


def opcode(instruction: Instruction) -> int:
    return instruction[0] & 0xFFFF


def read_module(path: pathlib.Path) -> tuple[list[int], list[Instruction]]:
    data = path.read_bytes()
    words = list(struct.unpack(f"<{len(data) // 4}I", data))
    instructions = []
    start = HEADER_WORDS
    while start < len(words):
        end = start + max(words[start] >> 16, 1)
        instructions.append(words[start:end])
        start = end
    return words[:HEADER_WORDS], instructions


def with_changed_arithmetic(instructions: list[Instruction], seed: str) -> list[Instruction]:
    """Empty if there is no arithmetic."""
    places = [i for i, each in enumerate(instructions) if opcode(each) in REPLACEMENTS]
    if not places:
        return []
    place = random.Random(seed).choice(places)
    old = instructions[place]
    new = [old[0] & ~0xFFFF | REPLACEMENTS[opcode(old)]] + old[1:]
    return instructions[:place] + [new] + instructions[place + 1 :]


def compare(run: str, module: pathlib.Path, words: list[int]) -> tuple[str, str]:
    """Gives a verdict, and the last line that the program printed."""
    with tempfile.NamedTemporaryFile(suffix=".spv") as copy:
        copy.write(struct.pack(f"<{len(words)}I", *words))
        copy.flush()
        result = subprocess.run(
            [run, str(module), copy.name], capture_output=True, text=True, errors="replace"
        )
    lines = (result.stdout if result.returncode in (0, 1) else result.stderr).splitlines()
    last = lines[-1] if lines else ""
    if result.returncode == 1 or (result.returncode in (3, 5) and last.startswith(copy.name)):
        return NOTICED, ""
    if result.returncode == 0:
        return "nothing certain changes" if "showed nothing" in result.stdout else "agrees", ""
    verdicts = {2: "bad input", 3: "undefined behaviour", 4: "unsupported", 5: "out of steps"}
    return verdicts.get(result.returncode, "crashed"), re.sub(r"^\S+: ", "", last)[:200]


def main() -> int:
    if len(sys.argv) not in (3, 4) or not all(each.isdigit() for each in sys.argv[3:]):
        print(__doc__, file=sys.stderr)
        return 2
    folder, run = pathlib.Path(sys.argv[1]), sys.argv[2]
    with open(folder / "manifest.tsv", encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    tallies: dict[str, collections.Counter[str]] = {
        "stores dropped": collections.Counter(),
        "arithmetic changed": collections.Counter(),
    }
    for name in (row["file"] for row in rows if row["env"].startswith("vulkan")):
        header, instructions = read_module(folder / name)
        kept = [each for each in instructions if opcode(each) not in STORES]
        if len(kept) == len(instructions):
            continue
        for fault, copy in zip(tallies, (kept, with_changed_arithmetic(instructions, name))):
            if not copy:
                continue
            words = header + [word for each in copy for word in each]
            verdict, detail = compare(run, folder / name, words)
            tallies[fault][verdict] += 1
            if verdict != NOTICED:
                print(f"{name}: {fault}: {verdict}: {detail}".rstrip(": "), flush=True)
    for fault, tally in tallies.items():
        total = tally.total()
        print(f"{fault}: {tally[NOTICED]} of {total} ({100 * tally[NOTICED] / max(total, 1):.1f}%)")
        for verdict, count in tally.most_common():
            print(f"{count:6} {verdict}")
    stores = tallies["stores dropped"]
    least = int(sys.argv[3]) if len(sys.argv) == 4 else 0
    return 0 if stores and 100 * stores[NOTICED] >= least * stores.total() else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
