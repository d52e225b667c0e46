// + OpDecorate %result NoContraction

#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddNoContractionDecoration;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst inst = module.value(step.result_id());
  const bool has_fast_math = module.Has(spv::Capability::FloatControls2) ||
                             HasDecoration(inst, spv::Decoration::FPFastMathMode);
  return Verdict()
      .Require(inst.block(), "the id is not that of a value in a block")
      .Require(module.Has(spv::Capability::Shader), "a kernel has no NoContraction")
      .Vouch(!HasDecoration(inst, spv::Decoration::NoContraction), "it is decorated so already")
      .Vouch(!has_fast_math, "it may not be mixed with fast-math modes")
      .Prove(ClassOf(inst.opcode()) == OpcodeClass::kArithmetic && IsCoreOpcode(inst.opcode()),
             "the decoration has a meaning only on arithmetic");
}

void Apply(Context& context, const Message& step) {
  context.Edit().AddDecoration(
      {Op::OpDecorate, 0, 0, {step.result_id(), Literal(spv::Decoration::NoContraction)}});
}

const RegisterTransformation kKind("Forbids fusing an operation with others.", Check, Apply);

}  // namespace
}  // namespace morph
