#include "execution/webgpu/bindings.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "execution/webgpu/raw_words.h"

namespace morph::webgpu {
namespace {

constexpr std::string_view kPrefix = "binding_";

bool IsBinding(Raw inst) {
  return OpcodeOf(inst) == Op::OpDecorate && inst.size() == 4 &&
         inst[2] == static_cast<uint32_t>(spv::Decoration::Binding);
}

}  // namespace

std::vector<uint32_t> WithBindingsInNames(absl::Span<const uint32_t> words) {
  std::vector<uint32_t> names;
  size_t after_names = 0;
  ForEachInstruction(words, [&](Raw inst) {
    if (IsBinding(inst))
      AppendInstruction(names, Op::OpName, {inst[1]}, absl::StrCat(kPrefix, inst[3]));
    const bool is_later = OpcodeOf(inst) == Op::OpModuleProcessed ||
                          ClassOf(OpcodeOf(inst)) == OpcodeClass::kAnnotation;
    if (is_later && after_names == 0) after_names = inst.data() - words.data();
  });
  // Of two names for one id, the later counts.
  std::vector<uint32_t> result(words.begin(), words.end());
  result.insert(result.begin() + static_cast<ptrdiff_t>(after_names), names.begin(), names.end());
  return result;
}

absl::StatusOr<std::vector<uint32_t>> WithBindingsFromNames(absl::Span<const uint32_t> words) {
  std::vector<uint32_t> result(words.begin(), words.end());
  std::map<Id, uint32_t> bindings;
  absl::Status status;
  ForEachInstruction(words, [&](Raw inst) {
    if (OpcodeOf(inst) == Op::OpName && inst.size() > 2) {
      std::string_view name(reinterpret_cast<const char*>(&inst[2]),
                            (inst.size() - 2) * sizeof(uint32_t));
      name = name.substr(0, name.find('\0'));
      uint32_t binding = 0;
      if (absl::ConsumePrefix(&name, kPrefix) && absl::SimpleAtoi(name, &binding)) {
        bindings[inst[1]] = binding;
      }
    } else if (IsBinding(inst) && bindings.contains(inst[1])) {
      result[&inst[3] - words.data()] = bindings[inst[1]];
    } else if (IsBinding(inst)) {
      status = absl::NotFoundError("a binding of the output cannot be traced to the input");
    }
  });
  if (!status.ok()) return status;
  return result;
}

}  // namespace morph::webgpu
