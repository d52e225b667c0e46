// + %fresh = OpTypePointer storage_class %base

#include <algorithm>
#include <cstdint>

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypePointer;

using spv::StorageClass;

bool IsKnownToBeAllowed(const Context& context, StorageClass storage) {
  const Module& module = context.module();
  if (storage == StorageClass::Function || storage == StorageClass::Input) return true;
  if (storage == StorageClass::Private) return module.Has(spv::Capability::Shader);
  return std::ranges::any_of(context.pools().types(), [&](uint32_t index) {
    const Type type(module, index);
    return type.is_pointer() && type.storage_class() == storage;
  });
}

Verdict Check(const Context& context, const Message& step) {
  const Type base = context.module().type(step.base_type_id());
  const auto storage = static_cast<StorageClass>(step.storage_class());
  return Verdict()
      .Require(base, "the base type is missing")
      .Vouch(!context.TraitsOf(base).Has(Traits::kNotData | Traits::kExotic),
             "nothing may point to that type")
      .Vouch(IsKnownToBeAllowed(context, storage), "the module cannot have that storage class");
}

void Apply(Context& context, const Message& step) {
  context.Edit().AddGlobal({Op::OpTypePointer,
                            0,
                            step.fresh_id(),
                            {Literal(step.storage_class()), step.base_type_id()}});
}

const RegisterTransformation kKind("Declares a pointer type.", Check, Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
