#include <cstdint>

#include "passes/services.h"

namespace morph {
namespace {

void AddType(PassRun& run) {
  Random& random = run.random();
  const uint32_t size = random.Between(2, 4);
  switch (random.Below(4)) {
    case 0:
      VectorType(run, PickScalarType(run), size);
      break;
    case 1:
      if (const Type scalar = PickScalarType(run);
          scalar.is_float() && run.module().Has(spv::Capability::Matrix)) {
        const Type column = VectorType(run, scalar, size);
        MatrixType(run, column, random.Between(2, 4));
      }
      break;
    case 2: {
      const Type element = PickVariableType(run);
      ArrayType(run, element, random.Between(1, random.Percent(20) ? 40 : 6));
      break;
    }
    default: {
      SmallVector<Id> members(random.Between(1, 6));
      for (Id& member : members) member = PickVariableType(run).id();
      StructType(run, members);
    }
  }
}

void Run(PassRun& run) {
  while (run.ChanceHolds()) AddType(run);
}

const RegisterPass kPass({
    .name = "add_composite_types",
    .summary = "Declares vector, matrix, array and struct types.",
    .chance = {20, 80},
    .then = {"construct_composites", "add_local_variables", "add_global_variables"},
    .run = Run,
});

}  // namespace
}  // namespace morph
