// - %result = OpExtInst %type %glsl SMin %a %b
// + %result = %b < %a ? %b : %a
//
// And likewise for the other minima, maxima and clamps of integers, and for SAbs.

#include "transformations/identities/expand_min_max.h"

#include "core/rules/glsl_functions.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph {
namespace {

using Message = proto::TransformationExpandMinMax;

Term Min(Op less, const Term& a, const Term& b) {
  return Term::Select(Term::Compare(less, b, a), b, a);
}
Term Max(Op less, const Term& a, const Term& b) {
  return Term::Select(Term::Compare(less, a, b), b, a);
}

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.result_id());
  if (!inst.Is(Op::OpExtInst) || !IsGlslImport(inst.operand(at::OpExtInst::kSet))) return {};
  const Term a(inst.operand(at::OpExtInst::kInstruction + 1));
  const Term b(inst.operand(at::OpExtInst::kInstruction + 2));
  const Term c(inst.operand(at::OpExtInst::kInstruction + 3));
  switch (inst.word(at::OpExtInst::kInstruction)) {
    case GLSLstd450UMin:
      return Min(Op::OpULessThan, a, b);
    case GLSLstd450SMin:
      return Min(Op::OpSLessThan, a, b);
    case GLSLstd450UMax:
      return Max(Op::OpULessThan, a, b);
    case GLSLstd450SMax:
      return Max(Op::OpSLessThan, a, b);
    case GLSLstd450UClamp:
      return Min(Op::OpULessThan, Max(Op::OpULessThan, a, b), c);
    case GLSLstd450SClamp:
      return Min(Op::OpSLessThan, Max(Op::OpSLessThan, a, b), c);
    case GLSLstd450SAbs:
      return Max(Op::OpSLessThan, a, -a);
    default:
      return {};
  }
}

namespace {

const RegisterRewrite<Message, TermOf> kKind(
    "Spells an integer minimum, maximum or clamp with selections.");

}  // namespace
}  // namespace morph
