// - OpMemoryBarrier %workgroup %semantics
// + OpMemoryBarrier %device %semantics
//
// Under the Vulkan memory model the new scope is the queue family.

#include <cstdint>

#include "core/plugin.h"
#include "proto/synchronization.pb.h"
#include "transformations/known_values.h"
#include "transformations/synchronization/ordering.h"

namespace morph {
namespace {

using Message = proto::TransformationWidenMemoryScope;

Inst FindWidest(const Context& context) {
  return FindWord(context, BitsOf(WidestScope(context.module())));
}

Verdict Check(const Context& context, const Message& step) {
  const uint64_t scope =
      Ordering(Find(context.module(), step.instruction())).scope.value().ConstantBits();
  return Verdict()
      .Require(scope == BitsOf(spv::Scope::Subgroup) || scope == BitsOf(spv::Scope::Workgroup),
               "the instruction has no memory scope of a subgroup or a workgroup")
      .Require(FindWidest(context), "the constant for the scope is missing");
}

void Apply(Context& context, const Message& step) {
  context.Edit().SetOperand(Ordering(Find(context.module(), step.instruction())).scope,
                            FindWidest(context).id());
}

const RegisterTransformation kKind("Makes a barrier or an atomic reach more invocations.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
