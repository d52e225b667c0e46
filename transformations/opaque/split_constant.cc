// + %fresh = OpBitwiseXor %type %rest %part
// - ... %constant ...
// + ... %fresh ...
//
// Or a sum, a difference or a product. A uniform that holds %part can then take its place.

#include "transformations/opaque/split_constant.h"

#include <cstdint>

namespace morph {
namespace {

using Message = proto::TransformationSplitConstant;

// Newton's method doubles the number of right bits in each round, from three.
uint64_t InverseOfOdd(uint64_t odd) {
  uint64_t inverse = odd;
  for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
  return inverse;
}

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Inst constant = Find(context.module(), step.use()).value();
  const Inst part = context.module().value(step.part_id());
  if (!constant.Is(Op::OpConstant) || !part.Is(Op::OpConstant)) return {};
  const Term known = IntegerTerm(part);
  const uint64_t whole = constant.ConstantBits();
  const uint64_t bits = part.ConstantBits();
  switch (step.form()) {
    case Message::SUM:
      return known.Number(whole - bits) + known;
    case Message::DIFFERENCE:
      return known.Number(whole + bits) - known;
    case Message::XOR:
      return known.Number(whole ^ bits) ^ known;
    case Message::PRODUCT:
      return bits % 2 == 1 ? known.Number(whole * InverseOfOdd(bits)) * known : Term();
    default:
      return {};
  }
}

namespace {

const RegisterOperandRewrite<Message, TermOf> kKind(
    "Rebuilds an integer constant from two others.");

}  // namespace
}  // namespace morph
