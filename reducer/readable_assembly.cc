#include "reducer/readable_assembly.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "spirv-tools/libspirv.hpp"

namespace morph {
namespace {

std::string LabelName(Block block) {
  if (block == block.function().entry()) return "entry";
  if (block.is_loop_header()) return "loop";
  if (block.IsContinueTarget()) return "continue";
  return block.MergeDeclaration() ? "merge" : "block";
}

std::string VariableRole(Inst variable) {
  switch (variable.type().storage_class()) {
    case spv::StorageClass::Input:
      return "input";
    case spv::StorageClass::Output:
      return "output";
    case spv::StorageClass::Uniform:
    case spv::StorageClass::StorageBuffer:
      return "buffer";
    default:
      return "variable";
  }
}

// For an id that the disassembler has no name for.
std::string RoleOf(Inst inst) {
  if (inst.Is(Op::OpLabel)) return LabelName(inst.block());
  if (inst.IsVariable()) return VariableRole(inst);
  if (inst.Is(Op::OpFunction) && inst.function().IsEntryPoint()) return "main";
  if (inst.IsAccessChain()) return "pointer";
  if (inst.Is(Op::OpTypeFunction)) return "function_type";
  std::string_view opcode = spvOpcodeString(static_cast<uint32_t>(inst.opcode()));
  if (opcode.starts_with("Type")) opcode.remove_prefix(4);
  // SDiv becomes sdiv, ConvertSToF convert_s_to_f, and CompositeInsert composite_insert.
  std::string name;
  for (size_t i = 0; i < opcode.size(); ++i) {
    if (i > 1 && absl::ascii_isupper(opcode[i])) name += '_';
    name += absl::ascii_tolower(opcode[i]);
  }
  return name;
}

// Calls `rename` on each %name outside a string, without its sign.
std::string Renamed(std::string_view text,
                    absl::FunctionRef<std::string(std::string_view)> rename) {
  std::string result;
  bool is_in_string = false;
  for (size_t i = 0; i < text.size();) {
    const char next = text[i++];
    result += next;
    if (is_in_string && next == '\\') result += text[i++];
    if (next == '"') is_in_string = !is_in_string;
    if (is_in_string || next != '%') continue;
    const size_t end = text.find_first_of(" \n", i);
    result += rename(text.substr(i, end - i));
    i = end;
  }
  return result;
}

// Lines the opcodes up, and leaves each string as it is.
std::string Aligned(std::string_view text) {
  constexpr int kColumn = 24;
  std::string result;
  bool is_in_string = false;
  for (std::string_view line : absl::StrSplit(text.substr(0, text.size() - 1), '\n')) {
    const size_t opcode = line.starts_with('%') ? line.find("= ") + 2 : 0;
    if (is_in_string || line.starts_with(';')) {
      absl::StrAppend(&result, line, "\n");
    } else {
      absl::StrAppendFormat(&result, "%*s%s\n", kColumn, line.substr(0, opcode),
                            line.substr(opcode));
    }
    for (size_t i = 0; i < line.size(); ++i) {
      if (line[i] == '"') is_in_string = !is_in_string;
      if (line[i] == '\\') ++i;
    }
  }
  return result;
}

}  // namespace

absl::StatusOr<std::string> ReadableAssembly(absl::Span<const uint32_t> words) {
  MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(words));
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
           .Disassemble(
               words.data(), words.size(), &text,
               SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER)) {
    return absl::InvalidArgumentError("it cannot be disassembled");
  }
  std::set<std::string> taken;
  Renamed(text, [&](std::string_view name) { return *taken.emplace(name).first; });
  std::map<std::string, std::string, std::less<>> names;
  std::map<std::string, uint32_t> counts;
  for (Inst inst : module.instructions()) {
    if (inst.id() == 0 || !NameOf(inst).empty() || !taken.contains(absl::StrCat(inst.id())))
      continue;
    const std::string role = RoleOf(inst);
    std::string& name = names[absl::StrCat(inst.id())];
    do {
      name = ++counts[role] == 1 ? role : absl::StrCat(role, "_", counts[role]);
    } while (!taken.insert(name).second);
  }
  const std::string renamed = Renamed(text, [&](std::string_view name) {
    const auto found = names.find(name);
    return found == names.end() ? std::string(name) : found->second;
  });
  return Aligned(absl::StrCat("; Version: 1.", module.version() >> 8 & 0xFF, "\n", renamed));
}

}  // namespace morph
