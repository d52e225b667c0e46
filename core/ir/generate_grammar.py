"""Writes C++ tables from SPIRV-Headers' grammar: generate_grammar.py GRAMMAR HEADER SOURCE."""

import json
import re
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def constant_name(text: str) -> str:
    """Turns 'Member 0 type, member 1 type, ...' into kMember0Type."""
    words = re.findall(r"[A-Za-z0-9]+", text.split(",")[0])
    return "k" + "".join(word[0].upper() + word[1:] for word in words)


def in_operands(instruction: Entry) -> list[Entry]:
    operands: list[Entry] = instruction.get("operands", [])
    return [operand for operand in operands if not operand["kind"].startswith("IdResult")]


def operand_positions(instruction: Entry) -> str:
    positions: dict[str, int] = {}
    for index, operand in enumerate(in_operands(instruction)):
        positions.setdefault(constant_name(operand.get("name") or operand["kind"]), index)
    if not positions:
        return ""
    constants = ", ".join(f"{name} = {index}" for name, index in positions.items())
    return f"struct {instruction['opname']} {{ static constexpr uint32_t {constants}; }};\n"


def header(instructions: list[Entry]) -> str:
    classes = sorted({constant_name(instruction["class"]) for instruction in instructions})
    return (
        "#pragma once\n#include <cstdint>\nnamespace morph {\n"
        f"enum class OpcodeClass {{ kUnknown, {', '.join(classes)} }};\n"
        f"namespace at {{\n{''.join(map(operand_positions, instructions))}}}\n}}\n"
    )


def switch(signature: str, results: dict[int, str], default: str) -> str:
    cases = "".join(f"case {key}: return {result};\n" for key, result in results.items())
    return (
        f"{signature} {{\nswitch (static_cast<uint32_t>(key)) {{\n"
        f"{cases}default: return {default};\n}}\n}}\n"
    )


def scope_and_semantics_mask(instruction: Entry) -> int:
    return sum(
        1 << index
        for index, operand in enumerate(in_operands(instruction))
        if operand["kind"] in ("IdScope", "IdMemorySemantics")
    )


def implied_capabilities(grammar: Entry) -> dict[int, str]:
    kind = next(kind for kind in grammar["operand_kinds"] if kind["kind"] == "Capability")
    return {
        entry["value"]: "{" + ", ".join(f"spv::Capability::{c}" for c in entry["capabilities"]) + "}"
        for entry in kind["enumerants"]
        if "capabilities" in entry
    }


def source(grammar: Entry) -> str:
    instructions = grammar["instructions"]
    classes = {i["opcode"]: "OpcodeClass::" + constant_name(i["class"]) for i in instructions}
    masks = {i["opcode"]: str(mask) for i in instructions if (mask := scope_and_semantics_mask(i))}
    return (
        '#include "core/ir/grammar.h"\nnamespace morph {\n'
        + switch("OpcodeClass ClassOf(spv::Op key)", classes, "OpcodeClass::kUnknown")
        + switch("uint32_t ScopeAndSemanticsOperands(spv::Op key)", masks, "0")
        + switch(
            "std::vector<spv::Capability> ImpliedBy(spv::Capability key)",
            implied_capabilities(grammar),
            "{}",
        )
        + "}\n"
    )


def main() -> None:
    grammar_path, header_path, source_path = map(Path, sys.argv[1:])
    grammar = json.loads(grammar_path.read_text(encoding="utf-8"))
    header_path.write_text(header(grammar["instructions"]), encoding="utf-8")
    source_path.write_text(source(grammar), encoding="utf-8")


if __name__ == "__main__":
    main()
