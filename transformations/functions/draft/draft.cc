#include "transformations/functions/draft/draft.h"

#include <cstdint>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_set.h"
#include "core/rules/raw_instructions.h"

namespace morph {
namespace {

// The editor needs an instruction to append to.
const Module& EmptyModule() {
  static const absl::NoDestructor<Module> module(
      *Module::Parse({spv::MagicNumber, Version(1, 0), 0, 1, 0,
                      2 << spv::WordCountShift | static_cast<uint32_t>(Op::OpCapability),
                      static_cast<uint32_t>(spv::Capability::Shader)}));
  return *module;
}

bool IsOneFunction(absl::Span<const NewInst> code) {
  size_t next = 0;
  const auto take = [&](Op opcode) {
    const bool is_there = next < code.size() && code[next].opcode == opcode &&
                          (code[next].result != 0) == (opcode != Op::OpFunctionEnd);
    next += is_there;
    return is_there;
  };
  const auto take_rest_of_block = [&] {
    while (next < code.size()) {
      const Op opcode = code[next++].opcode;
      if (IsTerminator(opcode)) return true;
      if (opcode == Op::OpLabel || opcode == Op::OpFunction || opcode == Op::OpFunctionParameter ||
          opcode == Op::OpFunctionEnd) {
        break;
      }
    }
    return false;
  };
  if (!take(Op::OpFunction)) return false;
  while (take(Op::OpFunctionParameter)) {
  }
  if (!take(Op::OpLabel)) return false;
  do {
    if (!take_rest_of_block()) return false;
  } while (take(Op::OpLabel));
  return take(Op::OpFunctionEnd) && next == code.size();
}

}  // namespace

Draft::Draft(const Context& recipient) : recipient_(recipient), scratch_(EmptyModule()) {}

Verdict Draft::Read(const google::protobuf::RepeatedPtrField<proto::Instruction>& instructions) {
  const Module& module = recipient_.module();
  std::vector<NewInst> code;
  absl::flat_hash_set<Id> results;
  for (const proto::Instruction& raw : instructions) {
    code.push_back(Decode(raw));
    if (raw.result_id()) results.insert(raw.result_id());
  }
  Verdict verdict = Verdict().Require(IsOneFunction(code), "the instructions are not one function");
  for (const NewInst& inst : code) {
    verdict = verdict.And(
        CheckWritten(module, inst, [&](Id id) { return results.contains(id) || module.def(id); }));
  }
  if (verdict.is_inapplicable()) return verdict;
  for (const NewInst& inst : code) Edit().Append(inst);
  return verdict.Require(function().Calls().empty(), "the function calls itself");
}

}  // namespace morph
