#include "reducer/listing.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace morph {

Listing ListingOf(const Module& module) {
  Listing listing;
  for (Inst inst : module.instructions()) listing.push_back(inst.Copy());
  return listing;
}

bool IsAnnotation(Op opcode) {
  if (ClassOf(opcode) == OpcodeClass::kAnnotation) return opcode != Op::OpDecorationGroup;
  return opcode == Op::OpName || opcode == Op::OpMemberName || opcode == Op::OpExecutionMode ||
         opcode == Op::OpExecutionModeId || opcode == Op::OpTypeForwardPointer;
}

bool HasEffect(Op opcode, bool has_value) {
  const OpcodeClass kind = ClassOf(opcode);
  return !has_value || opcode == Op::OpFunctionCall || kind == OpcodeClass::kAtomic ||
         kind == OpcodeClass::kPipe || kind == OpcodeClass::kDeviceSideEnqueue ||
         kind == OpcodeClass::kReserved;
}

std::vector<uint32_t> ContentsKey(const NewInst& inst) {
  std::vector<uint32_t> key = {static_cast<uint32_t>(inst.opcode), inst.type};
  for (Operand operand : inst.operands) key.push_back(operand.value);
  return key;
}

Listing Renumbered(Listing listing) {
  absl::flat_hash_map<Id, Id> numbers;
  const auto renumber = [&](Id& id) {
    id = numbers.try_emplace(id, numbers.size() + 1).first->second;
  };
  for (NewInst& inst : listing) {
    if (inst.result != 0) renumber(inst.result);
    ForEachUsedId(inst, renumber);
  }
  return listing;
}

std::vector<uint32_t> WordsOf(const Listing& listing, absl::Span<const uint32_t> header,
                              Id least_bound) {
  constexpr size_t kBound = 3, kHeaderSize = 5;
  std::vector<uint32_t> words(header.begin(), header.begin() + kHeaderSize);
  words[kBound] = least_bound;
  for (const NewInst& inst : listing) {
    const uint32_t size = 1 + (inst.type != 0) + (inst.result != 0) + inst.operands.size();
    words.push_back(size << spv::WordCountShift | static_cast<uint32_t>(inst.opcode));
    if (inst.type != 0) words.push_back(inst.type);
    if (inst.result != 0) words.push_back(inst.result);
    for (Operand operand : inst.operands) words.push_back(operand.value);
    words[kBound] = std::max(words[kBound], inst.result + 1);
  }
  return words;
}

}  // namespace morph
