// + %fresh = OpConstant %type words...

#include <algorithm>
#include <cstdint>

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddConstantScalar;

NewInst Declaration(const Module& module, const Message& step) {
  uint64_t bits = 0;
  for (int i = 0; i < std::min(step.word_size(), 2); ++i) bits |= uint64_t{step.word(i)} << 32 * i;
  NewInst constant = ScalarConstantOf(module.type(step.type_id()), bits);
  constant.result = step.fresh_id();
  return constant;
}

Verdict Check(const Context& context, const Message& step) {
  const Type type = context.module().type(step.type_id());
  const NewInst constant = Declaration(context.module(), step);
  return Verdict()
      .Require(type.is_number(), "the type is not an integer or float type")
      .Require(context.TraitsOf(type).is_data(), "the module's capabilities allow no such constant")
      .Require(std::ranges::equal(constant.operands, step.word(), {}, &Operand::value),
               "the words do not fit the type's width");
}

void Apply(Context& context, const Message& step) {
  const Inst added = context.Edit().AddGlobal(Declaration(context.module(), step));
  if (step.is_irrelevant()) context.facts().MarkIrrelevant(added);
}

const RegisterTransformation kKind("Declares an integer or float constant.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
