// - %result = OpSLessThan %bool %a %b
// + %result = (%a ^ sign bit) is below (%b ^ sign bit)
// or
// + %result = ~%b < ~%a
//
// An equality compares %a ^ %b, or %a - %b, with 0.

#include "transformations/identities/rewrite_integer_comparison.h"

#include <cstdint>

#include "core/analysis/comparisons.h"

namespace morph {
namespace {

using Message = proto::TransformationRewriteIntegerComparison;

// The same comparison for the other signedness.
Op TwinOf(const Comparison& comparison) {
  for (const Comparison& other : Comparison::All()) {
    if (other.outcomes == comparison.outcomes && other.domain != comparison.domain &&
        other.domain != Comparison::Domain::kFloat) {
      return other.opcode;
    }
  }
  return Op::OpNop;
}

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.result_id());
  const Comparison* comparison = Comparison::Of(inst.opcode());
  const Term a = IntegerTerm(inst.operand(0));
  const Term b(inst.operand(1));
  if (comparison == nullptr || !a) return {};
  if (comparison->domain == Comparison::Domain::kAnyInteger) {
    return Term::Compare(inst.opcode(), step.second_form() ? a - b : a ^ b, a.Number(0));
  }
  if (step.second_form()) return Term::Compare(inst.opcode(), ~b, ~a);
  const uint64_t sign = uint64_t{1} << (inst.operand(0).type().scalar().width() - 1);
  return Term::Compare(TwinOf(*comparison), a ^ sign, b ^ sign);
}

namespace {

const RegisterRewrite<Message, TermOf> kKind("Compares other integers, to the same effect.");

}  // namespace
}  // namespace morph
