#include "campaign/signature.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <regex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "campaign/text.h"
#include "spirv-tools/libspirv.h"

namespace morph::campaign {
namespace {

constexpr size_t kLongestLine = 300;

std::string WithoutNumbers(const std::string& line) {
  static const std::regex kNumbers(R"(%\w+|0x[0-9a-fA-F]+|\b[0-9a-f]{8,}\b|\d+)");
  static const std::regex kRuns(R"(#([ ,]+#)+)");
  return std::regex_replace(std::regex_replace(line, kNumbers, "#"), kRuns, "#");
}

std::string Demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return name ? name.get() : symbol;
}

// The first two frames of PrintStackOnCrash's that are in the compiler. A frame with no symbol
// keeps its offset, which is the same in every run.
std::vector<std::string> TopFrames(const std::vector<std::string>& lines) {
  static const std::regex kFrame(R"((?:.*/)?(lib[^/(]*)\(([^+]*)(\+0x\w+)\) ?\[0x\w+\])");
  static const std::regex kRuntime(R"(lib(c|gcc_s|stdc\+\+|pthread)[.-].*)");
  std::vector<std::string> frames;
  for (const std::string& line : lines) {
    std::smatch frame;
    if (!std::regex_match(line, frame, kFrame) || std::regex_match(frame.str(1), kRuntime))
      continue;
    const std::string name = Demangled(frame.str(2));
    frames.push_back(name.empty() ? frame.str(1) + frame.str(3) : name.substr(0, name.find('(')));
    if (frames.size() == 2) break;
  }
  return frames;
}

std::string FirstLineWith(const std::vector<std::string>& lines,
                          std::initializer_list<std::string_view> marks) {
  for (std::string_view mark : marks) {
    for (const std::string& line : lines) {
      if (absl::StrContainsIgnoreCase(line, mark)) return line;
    }
  }
  return "";
}

std::vector<std::string> LinesOf(std::string_view text) {
  std::vector<std::string> lines;
  for (std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    lines.push_back(Printable(absl::StripAsciiWhitespace(line).substr(0, kLongestLine)));
  }
  return lines;
}

bool IsSupporting(std::string_view kind) {
  return kind.starts_with("add_type_") || kind.starts_with("add_constant_") ||
         kind == "add_built_in_input" || kind == "close_loop_value" ||
         kind == "add_local_variable" || kind == "add_global_variable" || kind == "split_block" ||
         kind == "record_synonymous_constants" || kind == "compute_data_synonym_fact_closure";
}

bool IsDeclaration(Op opcode) {
  const OpcodeClass kind = ClassOf(opcode);
  return kind == OpcodeClass::kTypeDeclaration || kind == OpcodeClass::kConstantCreation;
}

// Steps of every sort add these.
bool IsScaffolding(Op opcode) {
  constexpr std::array kScaffolding = {
      Op::OpLabel,          Op::OpBranch,     Op::OpBranchConditional,
      Op::OpSelectionMerge, Op::OpVariable,   Op::OpLoad,
      Op::OpStore,          Op::OpReturn,     Op::OpFunction,
      Op::OpFunctionEnd,    Op::OpReturnValue};
  return IsDeclaration(opcode) || std::ranges::count(kScaffolding, opcode) != 0;
}

}  // namespace

Gist GistOf(std::string_view ending, std::string_view output) {
  const std::string head = ending.empty() ? "" : LinesOf(ending).front();
  const std::vector<std::string> lines = LinesOf(output);
  std::string line = FirstLineWith(lines, {"SUMMARY:", "assertion", "what():", "panicked at"});
  if (const std::vector<std::string> frames = TopFrames(lines); line.empty() && !frames.empty()) {
    // A stray pointer may give either of two signals, so the place alone counts.
    const std::string place = absl::StrJoin(frames, ", called from ");
    return {absl::StrCat(head, " in ", place), place};
  }
  if (line.empty()) line = FirstLineWith(lines, {"error", "exception", "fail"});
  if (line.empty() && !lines.empty()) line = lines.back();
  if (line.empty()) return {head, WithoutNumbers(head)};
  return {absl::StrCat(head, ": ", line), WithoutNumbers(line)};
}

std::string_view KindName(const proto::Transformation& step) {
  return proto::Transformation::descriptor()->FindFieldByNumber(step.transformation_case())->name();
}

Remains RemainsOf(const Module& original, const Module& variant,
                  const proto::TransformationSequence& steps) {
  Remains remains, all;
  for (const proto::Transformation& step : steps.transformation()) {
    all.kinds.emplace(KindName(step));
    if (!IsSupporting(KindName(step))) remains.kinds.emplace(KindName(step));
  }
  std::map<Op, int> added;
  for (Inst inst : variant.instructions()) ++added[inst.opcode()];
  for (Inst inst : original.instructions()) --added[inst.opcode()];
  for (const auto& [opcode, count] : added) {
    if (count <= 0) continue;
    const std::string name = absl::StrCat("Op", spvOpcodeString(static_cast<uint32_t>(opcode)));
    if (!IsDeclaration(opcode)) all.opcodes.insert(name);
    if (!IsScaffolding(opcode)) remains.opcodes.insert(name);
  }
  // If there is nothing else, the support is what matters.
  if (remains.kinds.empty()) remains.kinds = all.kinds;
  if (remains.opcodes.empty()) remains.opcodes = all.opcodes;
  return remains;
}

}  // namespace morph::campaign
