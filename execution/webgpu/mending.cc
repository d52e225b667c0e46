#include "execution/webgpu/mending.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "execution/webgpu/raw_words.h"

namespace morph::webgpu {
namespace {

constexpr size_t kVersionWord = 1;
constexpr size_t kBoundWord = 3;

// Up to SPIR-V 1.4 Function and Private variables may have layouts, and with this capability
// Workgroup variables may.
std::vector<uint32_t> AllowLayouts(Raw words) {
  bool has_workgroup_memory = false;
  size_t after_capabilities = kHeaderWords;
  ForEachInstruction(words, [&](Raw inst) {
    if (OpcodeOf(inst) == Op::OpCapability) after_capabilities += inst.size();
    has_workgroup_memory |= OpcodeOf(inst) == Op::OpTypePointer && inst.size() > 2 &&
                            inst[2] == static_cast<uint32_t>(spv::StorageClass::Workgroup);
  });
  std::vector<uint32_t> result(words.begin(), words.begin() + after_capabilities);
  result[kVersionWord] = std::min(result[kVersionWord], Version(1, 4));
  if (has_workgroup_memory && result[kVersionWord] == Version(1, 4)) {
    AppendInstruction(result, Op::OpCapability,
                      {static_cast<uint32_t>(spv::Capability::WorkgroupMemoryExplicitLayoutKHR)});
    AppendInstruction(result, Op::OpExtension, {}, "SPV_KHR_workgroup_memory_explicit_layout");
  }
  result.insert(result.end(), words.begin() + after_capabilities, words.end());
  return result;
}

// An order without storage classes means nothing, and nor do storage classes without an order.
bool IsHalfEmpty(uint32_t semantics) {
  constexpr uint32_t kOrders = 0x1E;
  return ((semantics & kOrders) == 0) != ((semantics & ~kOrders) == 0);
}

std::vector<uint32_t> ClearHalfEmptySemantics(Raw words) {
  std::vector<uint32_t> result(words.begin(), words.end());
  const Id zero = words[kBoundWord];
  std::map<Id, Raw> constants;
  Raw replaced;
  ForEachInstruction(words, [&](Raw inst) {
    const Op opcode = OpcodeOf(inst);
    if (opcode == Op::OpConstant && inst.size() == 4) constants[inst[2]] = inst;
    if (ClassOf(opcode) != OpcodeClass::kAtomic && opcode != Op::OpControlBarrier) return;
    // The semantics are the third operand, and in one case also the fourth.
    const size_t first = opcode == Op::OpAtomicStore || opcode == Op::OpControlBarrier ? 3 : 5;
    const size_t end = first + (opcode == Op::OpAtomicCompareExchange ? 2 : 1);
    for (size_t i = first; i < std::min(end, inst.size()); ++i) {
      const auto semantics = constants.find(inst[i]);
      if (semantics == constants.end() || !IsHalfEmpty(semantics->second[3])) continue;
      result[&inst[i] - words.data()] = zero;
      replaced = semantics->second;
    }
  });
  if (replaced.empty()) return result;
  std::vector<uint32_t> constant;
  AppendInstruction(constant, Op::OpConstant, {replaced[1], zero, 0});
  result.insert(result.begin() + (replaced.data() - words.data()), constant.begin(),
                constant.end());
  ++result[kBoundWord];
  return result;
}

}  // namespace

std::vector<uint32_t> Mend(absl::Span<const uint32_t> words) {
  if (words.size() < kHeaderWords) return {words.begin(), words.end()};
  return AllowLayouts(ClearHalfEmptySemantics(words));
}

}  // namespace morph::webgpu
