"""Measures how a campaign tells apart a dozen faults in one compiler.

    measure_planted.py CAMPAIGN PLANTED_TARGET FOLDER [ARGUMENT...]

It runs a campaign with all the faults, and one with each alone, in FOLDER, where they are resumed if they
exist. The arguments, such as --seed and --variants, go to every campaign. A finding belongs to each fault
that alone makes its reduced module fail.
"""

import json
import pathlib
import shlex
import statistics
import subprocess
import sys
from typing import Any

FAULTS = "abcdefghixyz"


def main(campaign: str, planted: str, folder: str, *arguments: str) -> None:
    def target(faults: str) -> str:
        return f"--target=cmd:{shlex.quote(planted)} {','.join(faults)} {{in}} {{out}}"

    def run(*more: object) -> int:
        return subprocess.run([campaign, *map(str, more)], check=False, capture_output=True).returncode

    def findings_of(faults: str) -> Any:
        out = pathlib.Path(folder, faults)
        assert run(f"--out={out}", target(faults), "--sources=variants", *arguments) in (0, 1)
        return json.loads((out / "summary.json").read_text())["findings"]

    together = findings_of(FAULTS)
    places = [pathlib.Path(folder, FAULTS, "findings", finding["id"]) for finding in together]
    owned = {
        fault: [one for one in places if run(f"--reproduce={one}", target(fault), one / "reduced.spv") == 0]
        for fault in FAULTS
    }
    for finding, place in zip(together, places):
        owners = "".join(fault for fault in FAULTS if place in owned[fault])
        print(f"{owners:3} {finding['occurrences']:3} times, {finding['reduced_instructions']:3} instructions: {finding['key']}")
    sizes = [finding["reduced_instructions"] for finding in together]
    found = [fault for fault in FAULTS if owned[fault]]
    print(f"{len(found)} faults in {len(together)} findings; median {statistics.median(sizes)}, most {max(sizes)} instructions", flush=True)
    # Only one that was not found together needs a campaign of its own.
    lost = [fault for fault in FAULTS if fault not in found and findings_of(fault)]
    print("found alone but not together:", " ".join(lost) or "none")


if __name__ == "__main__":
    main(*sys.argv[1:])
