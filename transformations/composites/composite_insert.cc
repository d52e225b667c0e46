// + %fresh = OpCompositeInsert %type %object %composite indices...
//
// The inserted part of %fresh equals %object, and every untouched part equals %composite's.

#include <algorithm>
#include <cstdint>

#include "core/plugin.h"
#include "core/rules/composites.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationCompositeInsert;

// Leaving facts out is always sound, and an array may be billions long.
constexpr uint32_t kMostFactsPerLevel = 1 << 16;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst point = Find(module, step.instruction_to_insert_before());
  const Inst composite = module.value(step.composite_id());
  const Inst object = module.value(step.object_id());
  return CheckPart(context, composite, step.index(), point)
      .Require(object, "the object is missing")
      .Require(!object.type().is_pointer(), "the object is a pointer")
      .Require(object.type() == composite.type().ComponentAt(step.index()),
               "the object is of another type")
      .Require(context.IsAvailable(object, point), "the object is not available there")
      .And(CheckNewUse(context, object, point));
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst composite = module.value(step.composite_id());
  const Inst result = context.Edit().InsertBefore(Find(module, step.instruction_to_insert_before()),
                                                  NewInst{Op::OpCompositeInsert,
                                                          composite.type_id(),
                                                          step.fresh_id(),
                                                          {step.object_id(), step.composite_id()}}
                                                      .AddLiterals(step.index()));

  SmallVector<uint32_t> path;
  for (uint32_t index : step.index()) {
    const uint32_t count = composite.type().ComponentAt(path).component_count();
    path.push_back(0);
    for (uint32_t& i = path.back(); i < std::min(count, kMostFactsPerLevel); ++i) {
      if (i != index) RecordSynonym(context, {result, path}, {composite, path});
    }
    path.back() = index;
  }
  RecordSynonym(context, {result, path}, {module.value(step.object_id())});
}

const RegisterTransformation kKind("Copies a composite with one part replaced.", Check, Apply);

}  // namespace
}  // namespace morph
