// Wrong exchanges between invocations: subgroup operations and atomics.

#include <cstdint>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// A uniform value is its own reduction under "and" and "or". The rule is applied to "xor" too.
bool IdempotentXor(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformBitwiseXor, Op::OpGroupNonUniformLogicalXor) ||
      spv::GroupOperation{inst.arg(1)} != spv::GroupOperation::Reduce)
    return false;
  if (!shader.IsConstant(inst.arg(2)) || shader.Bits(inst.arg(2)) == 0) return false;
  shader.Forward(inst, inst.arg(2));
  return true;
}

// A vote on a vector is split into lanes, and only the last lane's result is kept.
bool VoteOnLastLane(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformAllEqual) || !shader.HasArithmetic(inst.arg(1))) return false;
  const Shape shape = shader.ShapeOf(inst.arg(1));
  if (shape.lanes < 2) return false;
  inst.args[1] =
      shader.Insert(inst, Op::OpCompositeExtract, shape.scalar, {inst.arg(1), shape.lanes - 1});
  return true;
}

// Two butterfly shuffles are merged with an "or" of their masks, where it takes an "xor".
bool OredShuffleMasks(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformShuffleXor)) return false;
  const Inst& inner = shader.Source(inst.arg(1));
  if (inner.op != inst.op || inner.block != inst.block) return false;
  const uint64_t a = shader.Bits(inner.arg(2)).value_or(0);
  const uint64_t b = shader.Bits(inst.arg(2)).value_or(0);
  if ((a & b) == 0) return false;
  inst.args = {inst.arg(0), inner.arg(1), shader.Constant(shader.IntType(32, false), a | b)};
  return true;
}

// Zero is taken for the identity of every atomic, so these two only read.
bool ZeroAsIdentity(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpAtomicAnd, Op::OpAtomicUMin) || shader.Bits(inst.arg(3)) != 0) return false;
  inst.op = Op::OpAtomicOr;
  return true;
}

const RegisterFaults kRegistered({
    {"4/idempotent-xor", kInvocations, "Takes a constant for its own exclusive or over a subgroup",
     AtEachInst<IdempotentXor>},
    {"4/vote-on-last-lane", kInvocations,
     "Compares only the last lane of a vector across a subgroup", AtEachInst<VoteOnLastLane>},
    {"4/ored-shuffle-masks", kInvocations, "Merges two xor shuffles whose masks share a bit",
     AtEachInst<OredShuffleMasks>},
    {"4/zero-as-identity", kInvocations,
     "Drops the write of an atomic and or unsigned minimum with zero", AtEachInst<ZeroAsIdentity>},
});

}  // namespace
}  // namespace morph::planted
