// + OpDecorate %fresh BuiltIn ...
// + %fresh = OpVariable %pointer_type Input
//
// It joins the interface of every entry point, and any function may then read it.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/built_ins.h"
#include "core/rules/variables.h"
#include "proto/opaque.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddBuiltInInput;

bool Lists(Inst entry_point, uint32_t built_in) {
  const auto is_it = [&](const Decoration& decoration) {
    return decoration.kind == spv::Decoration::BuiltIn && decoration.argument == built_in;
  };
  for (uint32_t i = at::OpEntryPoint::kName; i < entry_point.word_count(); ++i) {
    const Inst variable = entry_point.operand(i);
    if (std::ranges::any_of(DecorationsOf(variable), is_it) ||
        std::ranges::any_of(DecorationsOf(variable.type().pointee()), is_it)) {
      return true;
    }
  }
  return false;
}

bool Fits(const FreeInput& input, Type type) {
  const Type scalar = type.scalar();
  return (input.is_float ? scalar.is_float() : scalar.is_int()) && scalar.width() == 32 &&
         (type.is_vector() ? type.component_count() : 1) == input.count;
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const FreeInput* input = FreeInput::Of(step.built_in());
  const Type pointer = module.type(step.pointer_type_id());
  const std::vector<Inst> entry_points = module.EntryPoints();
  Verdict verdict =
      CheckRoomForVariable(context, spv::StorageClass::Input, module.none().function())
          .Require(input, "reading that built-in might change the pipeline")
          .Require(input && pointer.storage_class() == spv::StorageClass::Input &&
                       Fits(*input, pointer.pointee()),
                   "the type does not suit the built-in")
          .Require(!entry_points.empty(), "there is no entry point")
          .Vouch(!IsDecorated(pointer), "the pointer type is decorated");
  for (Inst entry_point : entry_points) {
    verdict = verdict
                  .Require(input && input->Suits(entry_point),
                           "an entry point's stage lacks the built-in")
                  .Require(!Lists(entry_point, step.built_in()), "an entry point has it already");
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  Editor edit = context.Edit();
  const Inst variable = edit.AddGlobal({Op::OpVariable,
                                        step.pointer_type_id(),
                                        step.fresh_id(),
                                        {Literal(spv::StorageClass::Input)}});
  edit.AddDecoration(
      {Op::OpDecorate,
       0,
       0,
       {variable.id(), Literal(spv::Decoration::BuiltIn), Literal(step.built_in())}});
  for (Inst entry_point : context.module().EntryPoints()) {
    if (!IsInInterface(entry_point, variable)) edit.AppendOperands(entry_point, {variable.id()});
  }
}

const RegisterTransformation kKind("Declares an input such as the invocation's index.", Check,
                                   Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
