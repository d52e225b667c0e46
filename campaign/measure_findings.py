"""Measures how far a campaign reduces the reproducers in docs/findings.

    measure_findings.py CAMPAIGN FINDINGS FOLDER

Each file that names a spirv-opt command is the original of a campaign in FOLDER, on the linked optimiser
with those flags.
"""

import json
import pathlib
import re
import statistics
import subprocess
import sys


def main(campaign: str, findings: str, folder: str) -> None:
    sizes = []
    for path in sorted(pathlib.Path(findings).glob("*.spvasm")):
        command = re.search(r"^;\s+spirv-opt (?:--target-env=\S+ )?(.*) variant.spv", path.read_text(), re.MULTILINE)
        if not command:
            continue
        out = pathlib.Path(folder, path.stem)
        arguments = [str(path), f"--out={out}", f"--target=spirv-opt:{command[1]}", "--seed=1", "--variants=1"]
        run = subprocess.run([campaign, "--sources=variants", *arguments], check=False, capture_output=True, text=True)
        # A target that hangs on its only original is taken for one that is set up wrongly.
        if not (out / "summary.json").exists():
            print(f"{path.stem}: {' '.join(run.stderr.split())}", flush=True)
            continue
        summary = json.loads((out / "summary.json").read_text())
        own = [one for one in summary["findings"] if one["steps_before_shrinking"] == 0]
        sizes += [one["reduced_instructions"] for one in own]
        results = [f"{one['reduced_instructions']} instructions, {' '.join(one['reduced_flags'])}" for one in own]
        print(f"{path.stem}: {'; '.join(results) or 'does not fail'}", flush=True)
    print(f"{len(sizes)} findings; median {statistics.median(sizes)}, most {max(sizes)} instructions")


if __name__ == "__main__":
    main(*sys.argv[1:])
