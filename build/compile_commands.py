"""Writes compile_commands.json for editors. Run it from the workspace's root, after a build."""

import json
import subprocess
from pathlib import Path


def bazel(*arguments: str) -> str:
    return subprocess.run(
        ["./bazelw", *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def compilations(targets: str) -> list[tuple[str, list[str]]]:
    """The source and the command of each compilation in the targets of a query."""
    graph = json.loads(bazel("aquery", "--output=jsonproto", f'mnemonic("CppCompile", {targets})'))
    commands = [action["arguments"] for action in graph["actions"]]
    return [(command[command.index("-c") + 1], command) for command in commands]


def main() -> None:
    # Generated headers must exist, and the bazel-out link must lead to them.
    bazel("build", "//core/ir:grammar_tables", "//proto/...")
    commands = []
    for source, command in compilations("//..."):
        # An editor's Clang may be another release, which could not read the precompiled headers.
        arguments = [word for word in command if not word.startswith("-Xclang=")]
        commands.append({"directory": str(Path.cwd()), "file": source, "arguments": arguments})
    Path("compile_commands.json").write_text(json.dumps(commands, indent=1), encoding="utf-8")
    print(f"wrote compile_commands.json, for {len(commands)} files")


if __name__ == "__main__":
    main()
