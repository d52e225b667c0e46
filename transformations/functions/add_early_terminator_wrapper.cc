// + %function = OpFunction %void None %no_parameters
// + %label = OpLabel
// + OpKill    (or OpUnreachable, or OpTerminateInvocation)
// + OpFunctionEnd

#include "core/plugin.h"
#include "core/rules/returns.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddEarlyTerminatorWrapper;

Type WrapperType(const Context& context) {
  return context.FindType({Op::OpTypeFunction, 0, 0, {context.FindType({Op::OpTypeVoid}).id()}});
}

bool HasTerminateInvocation(const Module& module) {
  for (Inst inst : module.instructions()) {
    if (!inst.Is(Op::OpCapability, Op::OpExtension)) break;
    if (inst.Is(Op::OpExtension) && inst.StringAt(0) == "SPV_KHR_terminate_invocation") return true;
  }
  return module.version() >= Version(1, 6);
}

Verdict Check(const Context& context, const Message& step) {
  const auto opcode = static_cast<Op>(step.opcode());
  return Verdict()
      .Require(IsEarlyTerminator(opcode), "the opcode is not an early terminator")
      .Require(WrapperType(context), "the type of a void function without parameters is missing")
      .Require(opcode == Op::OpUnreachable || context.module().Has(spv::Capability::Shader),
               "only a shader may end an invocation")
      .Require(opcode != Op::OpTerminateInvocation || HasTerminateInvocation(context.module()),
               "the module lacks the extension for OpTerminateInvocation");
}

void Apply(Context& context, const Message& step) {
  const Type type = WrapperType(context);
  Editor editor = context.Edit();
  editor.Append({Op::OpFunction,
                 type.word(at::OpTypeFunction::kReturnType),
                 step.function_fresh_id(),
                 {Literal(spv::FunctionControlMask::MaskNone), type.id()}});
  editor.AddBlockBefore(editor.Append({Op::OpFunctionEnd}), step.label_fresh_id(),
                        {static_cast<Op>(step.opcode())});
}

const RegisterTransformation kKind("Adds a function that holds only an early terminator.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
