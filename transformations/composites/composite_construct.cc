// + %fresh = OpCompositeConstruct %type %components...
//
// Each part of %fresh equals what it was made from.

#include <cstdint>

#include "core/plugin.h"
#include "core/rules/composites.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationCompositeConstruct;

// A vector may be made of shorter vectors too.
bool FillsVector(Type vector, absl::Span<const Id> values) {
  uint64_t count = 0;
  for (Id id : values) {
    const Type type = vector.module().value(id).type();
    if (type.scalar() != vector.scalar()) return false;
    count += type.is_vector() ? type.component_count() : 1;
  }
  return values.size() >= 2 && count == vector.component_count();
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst point = Find(module, step.instruction_to_insert_before());
  const Type type = module.type(step.composite_type_id());
  Verdict verdict = CheckInsertionPoint(point)
                        .Require(type.is_composite(), "the type is not a composite")
                        .Require(type.is_vector() ? FillsVector(type, step.component())
                                                  : FillsComponents(type, step.component()),
                                 "the components do not match the type")
                        .Vouch(context.TraitsOf(type).is_data() && !step.component().empty(),
                               "that type may not be constructed");
  for (Id id : step.component()) {
    verdict = verdict
                  .Require(context.IsAvailable(module.value(id), point),
                           "a component is not available there")
                  .And(CheckNewUse(context, module.value(id), point));
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst result = context.Edit().InsertBefore(
      Find(module, step.instruction_to_insert_before()),
      NewInst{Op::OpCompositeConstruct, step.composite_type_id(), step.fresh_id()}.AddIds(
          step.component()));
  uint32_t index = 0;
  for (Id id : step.component()) {
    const Inst component = module.value(id);
    if (result.type().is_vector() && component.type().is_vector()) {
      for (uint32_t i = 0; i < component.type().component_count(); ++i) {
        RecordSynonym(context, {result, {index++}}, {component, {i}});
      }
    } else {
      RecordSynonym(context, {result, {index++}}, {component});
    }
  }
}

const RegisterTransformation kKind("Builds a composite from available values.", Check, Apply);

}  // namespace
}  // namespace morph
