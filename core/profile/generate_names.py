"""Writes the tables of names.h: generate_names.py GRAMMAR GLSL_GRAMMAR VK_XML SOURCE."""

import json
import re
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

KINDS = ["Capability", "ExecutionModel", "StorageClass", "Decoration", "BuiltIn", "ExecutionMode"]


def with_aliases(entries: list[Entry], name: str, value: str) -> list[tuple[str, int]]:
    return [
        (spelling, entry[value])
        for entry in entries
        for spelling in [entry[name], *entry.get("aliases", [])]
    ]


def table(kind: str, names: list[tuple[str, int]]) -> str:
    rows = "".join(f'{{"{name}", {value}}},\n' for name, value in names)
    return (
        f"case NameKind::k{kind}: {{\n"
        f"static constexpr Name kNames[] = {{\n{rows}}};\nreturn kNames;\n}}\n"
    )


def main() -> None:
    grammar_text, glsl_text, registry = (
        Path(path).read_text(encoding="utf-8") for path in sys.argv[1:4]
    )
    grammar = json.loads(grammar_text)
    # The grammar lacks the extensions that add no instruction or operand.
    extensions = sorted(set(re.findall(r'"(SPV_\w+)"', grammar_text + registry)))
    tables = {
        "Extension": [(name, index) for index, name in enumerate(extensions)],
        "Opcode": with_aliases(grammar["instructions"], "opname", "opcode"),
        "GlslFunction": with_aliases(json.loads(glsl_text)["instructions"], "opname", "opcode"),
    }
    for kind in grammar["operand_kinds"]:
        if kind["kind"] in KINDS:
            tables[kind["kind"]] = with_aliases(kind["enumerants"], "enumerant", "value")
    Path(sys.argv[4]).write_text(
        '#include "core/profile/names.h"\nnamespace morph {\n'
        "absl::Span<const Name> NamesOf(NameKind kind) {\nswitch (kind) {\n"
        + "".join(table(kind, names) for kind, names in tables.items())
        + "}\nreturn {};\n}\n}\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
