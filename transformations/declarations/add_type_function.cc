// + %fresh = OpTypeFunction %return %arguments...

#include <algorithm>

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeFunction;

NewInst Declaration(const Message& step) {
  return NewInst{Op::OpTypeFunction, 0, step.fresh_id(), {step.return_type_id()}}.AddIds(
      step.argument_type_id());
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const auto is_data = [&](Id type) {
    return !context.TraitsOf(module.type(type)).Has(Traits::kNotData);
  };
  return Verdict()
      .Require(module.type(step.return_type_id()).is_void() || is_data(step.return_type_id()),
               "the return type is missing, or a function type")
      .Require(std::ranges::all_of(step.argument_type_id(), is_data),
               "an argument type is missing, void or a function type")
      .Require(step.argument_type_id_size() <= int{kMaxParameters}, "there are too many arguments")
      .Require(!context.FindType(Declaration(step)), "the type already exists");
}

void Apply(Context& context, const Message& step) { context.Edit().AddGlobal(Declaration(step)); }

const RegisterTransformation kKind("Declares a function type.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
