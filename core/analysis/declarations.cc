#include "core/analysis/declarations.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/hash/hash.h"
#include "core/ir/module.h"

namespace morph {
namespace {

bool IsIndexed(Inst inst) { return !inst.function() && (inst.IsFixedConstant() || inst.AsType()); }

uint64_t HashOf(const NewInst& shape) {
  uint64_t hash = absl::HashOf(shape.opcode, shape.type);
  for (Operand operand : shape.operands) hash = absl::HashOf(hash, operand.value);
  return hash;
}

bool Matches(Inst inst, const NewInst& shape) {
  if (!inst.Is(shape.opcode) || inst.type_id() != shape.type ||
      inst.word_count() != shape.operands.size()) {
    return false;
  }
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (inst.word(i) != shape.operands[i].value) return false;
  }
  return true;
}

}  // namespace

NewInst ScalarConstantOf(Type type, uint64_t bits) {
  if (type.is_bool()) return {bits ? Op::OpConstantTrue : Op::OpConstantFalse, type.id()};
  if (type.width() > 0 && type.width() < 32) {
    // The rest of the word holds copies of a signed integer's sign, and otherwise zeros.
    const uint64_t rest = ~uint64_t{0} << type.width();
    bits = type.is_signed() && (bits >> (type.width() - 1) & 1) ? bits | rest : bits & ~rest;
  }
  NewInst constant = {Op::OpConstant, type.id(), 0, {Literal(bits)}};
  if (type.width() > 32) constant.operands.emplace_back(bits >> 32, WordKind::kContinuation);
  return constant;
}

uint64_t BitsOfOne(Type type) {
  constexpr uint64_t kHalfOne = 0x3C00;
  if (!type.is_float()) return 1;
  if (type.width() == 16) return kHalfOne;
  return type.width() == 32 ? std::bit_cast<uint32_t>(1.0f) : std::bit_cast<uint64_t>(1.0);
}

Declarations::Declarations(const Module& module) {
  for (Inst inst : module.globals()) OnAdded(inst);
}

SmallVector<Inst> Declarations::FindAll(const Module& module, const NewInst& shape) const {
  SmallVector<Inst> found;
  FindFirst(module, shape, [&](Inst inst) {
    found.push_back(inst);
    return false;
  });
  return found;
}

Inst Declarations::FindFirst(const Module& module, const NewInst& shape,
                             absl::FunctionRef<bool(Inst)> fits) const {
  const auto bucket = buckets_.find(HashOf(shape));
  if (bucket == buckets_.end()) return module.none();
  for (uint32_t index : bucket->second) {
    const Inst inst(module, index);
    if (Matches(inst, shape) && fits(inst)) return inst;
  }
  return module.none();
}

Type Declarations::FindType(const Module& module, const NewInst& shape) const {
  return {module, FindFirst(module, shape, [](Inst) { return true; }).index()};
}

void Declarations::OnAdded(Inst inst) {
  if (!IsIndexed(inst)) return;
  auto& bucket = buckets_[HashOf(inst.Copy())];
  const auto is_earlier = [&](uint32_t other) { return Inst(inst.module(), other).IsBefore(inst); };
  bucket.insert(std::ranges::partition_point(bucket, is_earlier), inst.index());
}

void Declarations::OnRemoving(Inst inst) {
  if (!IsIndexed(inst)) return;
  auto& bucket = buckets_[HashOf(inst.Copy())];
  bucket.erase(std::ranges::find(bucket, inst.index()));
}

}  // namespace morph
