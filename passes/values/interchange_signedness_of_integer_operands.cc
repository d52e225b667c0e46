#include "core/analysis/constant_values.h"
#include "core/analysis/operand_roles.h"
#include "passes/equal_values.h"
#include "passes/services.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  if (run.module().Has(spv::Capability::Kernel)) return;
  const auto matches = [](Use use) {
    return use.value().type().scalar().is_int() && IgnoresSignedness(use);
  };
  AtSomeConstantUses(run, matches, [&](Use use) {
    const Type type = use.value().type();
    Type other = IntType(run, type.scalar().width(), !type.scalar().is_signed());
    if (type.is_vector()) other = VectorType(run, other, type.component_count());
    UseEqualConstant(run, use, ConstantWithBits(run, other, ScalarBitsOf(use.value())));
  });
}

const RegisterPass kPass({
    .name = "interchange_signedness_of_integer_operands",
    .summary = "Exchanges signed and unsigned constants where either will do.",
    .chance = {10, 70},
    .run = Run,
});

}  // namespace
}  // namespace morph
