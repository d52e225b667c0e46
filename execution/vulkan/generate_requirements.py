"""Writes the tables of requirements.h from Vulkan's registry.

Usage: generate_requirements.py VK_XML SPIRV_GRAMMAR SOURCE
"""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def api_version(name: str) -> str:
    """Turns VK_VERSION_1_3 into VK_API_VERSION_1_3, and anything else into 0."""
    return name.replace("VK_", "VK_API_") if name.startswith("VK_VERSION_") else "0"


class Registry:
    def __init__(self, root: Element) -> None:
        self.structs = {
            struct.attrib["name"]: struct for struct in root.findall("types/type[@category='struct']")
        }
        # The others are not declared in vulkan_core.h.
        self.extensions = {
            extension.attrib["name"]: extension
            for extension in root.findall("extensions/extension[@type='device']")
            if "vulkan" in extension.attrib["supported"].split(",") and not extension.get("platform")
        }

    def resolve(self, struct: str) -> str:
        return self.structs[struct].get("alias", struct)

    def structure(self, struct: str) -> str:
        s_type = self.structs[self.resolve(struct)].findall("member")[0].attrib["values"]
        return f"{{{s_type}, sizeof({struct})}}"

    def flag(self, struct: str, name: str, enable: Element) -> str:
        member = name
        if struct == "VkPhysicalDeviceFeatures":
            struct, member = "VkPhysicalDeviceFeatures2", "features." + name
        is_property = str("property" in enable.attrib).lower()
        return (
            f'{{"{name}", {self.structure(struct)}, offsetof({struct}, {member}), '
            f"{enable.get('value', 'VK_TRUE')}, {is_property}}}"
        )

    def structs_of(self, extension: str) -> list[str]:
        used = [entry.attrib["name"] for entry in self.extensions[extension].findall("require/type")]
        return list(dict.fromkeys(self.resolve(name) for name in used if name in self.structs))

    def flag_under(self, option: str, enable: Element) -> str:
        """The flag, in a structure that a device with this version or extension knows."""
        struct = enable.get("struct") or enable.get("property")
        if struct is None:
            return "{}"
        name = enable.get("feature") or enable.attrib["member"]
        # The registry names VkPhysicalDeviceVulkan11Properties, which came only with Vulkan 1.2.
        if name == "subgroupSupportedOperations":
            return self.flag("VkPhysicalDeviceSubgroupProperties", "supportedOperations", enable)
        # An extension has its own structure, and never the one that gathers a version's.
        if option in self.extensions and re.search(r"Vulkan\d", struct):
            (struct,) = (
                own
                for own in self.structs_of(option)
                if any(member.text == name for member in self.structs[own].findall("member/name"))
            )
        return self.flag(struct, name, enable)

    def enablers(self, subject: str, entry: Element) -> list[str]:
        rows = []
        for enable in entry.findall("enable"):
            text = enable.get("version") or enable.get("extension") or enable.attrib["requires"]
            for option in text.split(","):
                if api_version(option) != "0":
                    ways = [f'{api_version(option)}, ""']
                elif option in self.extensions:
                    ways = [f'0, "{option}"']
                    # A device of Vulkan 1.1 has these features without listing the extension.
                    promoted = self.extensions[option].get("promotedto")
                    if promoted == "VK_VERSION_1_1" and "struct" in enable.attrib:
                        ways.insert(0, 'VK_API_VERSION_1_1, ""')
                else:
                    ways = []
                rows += [f"{{{subject}, {way}, {self.flag_under(option, enable)}}}" for way in ways]
        return list(dict.fromkeys(rows))

    def needs(self, name: str, extension: Element) -> list[str]:
        promoted = api_version(extension.get("promotedto", ""))
        others = dict.fromkeys(re.findall(r"\w+", extension.get("depends", "")))
        return [
            f'{{"{name}", {promoted}, "{other}", {{}}}}'
            for other in others
            if other in self.extensions
        ] + [
            f'{{"{name}", {promoted}, "", {self.structure(struct)}}}'
            for struct in self.structs_of(name)
            if "VkPhysicalDeviceFeatures2" in self.structs[struct].get("structextends", "")
        ]


def capability_numbers(grammar_path: Path) -> dict[str, int]:
    kinds = json.loads(grammar_path.read_text(encoding="utf-8"))["operand_kinds"]
    return {
        name: entry["value"]
        for entry in next(kind for kind in kinds if kind["kind"] == "Capability")["enumerants"]
        for name in [entry["enumerant"], *entry.get("aliases", [])]
    }


def table(row_type: str, function: str, rows: list[str]) -> str:
    body = "".join(row + ",\n" for row in rows)
    return (
        f"absl::Span<const {row_type}> {function}() {{\n"
        f"static constexpr {row_type} kRows[] = {{\n{body}}};\nreturn kRows;\n}}\n"
    )


def main() -> None:
    registry_path, grammar_path, source_path = map(Path, sys.argv[1:])
    root = ElementTree.parse(registry_path).getroot()
    registry = Registry(root)
    numbers = capability_numbers(grammar_path)
    enablers = []
    for entry in root.findall("spirvcapabilities/spirvcapability"):
        if (number := numbers.get(entry.attrib["name"])) is not None:
            enablers += registry.enablers(f'{{spv::Capability{{{number}}}, ""}}', entry)
    for entry in root.findall("spirvextensions/spirvextension"):
        enablers += registry.enablers(f'{{spv::Capability::Max, "{entry.attrib["name"]}"}}', entry)
    needs = [row for item in registry.extensions.items() for row in registry.needs(*item)]
    source_path.write_text(
        '#include <cstddef>\n#include "execution/vulkan/requirements.h"\n'
        "namespace morph::vulkan {\n"
        + table("Enabler", "Enablers", enablers)
        + table("ExtensionNeed", "ExtensionNeeds", needs)
        + "}\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
