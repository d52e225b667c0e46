#include <cstdint>

#include "testing/fixture.h"
#include "testing/pretend_faults.h"
#include "testing/reference.h"

namespace morph {
namespace {

TEST(Exposure, DefaultVariantsShowFaultsInOperationsThatTheOriginalLacks) {
  constexpr int kVariants = 200;
  const Fixture shader({.capabilities = R"(%glsl = OpExtInstImport "GLSL.std.450")",
                        .body = "%sum = OpIAdd %uint %x %y \n OpStore %out %sum"});
  const Reference reference = DefinedReference(shader.context(), 1).value();
  Exposures exposures;
  for (uint64_t seed = 1; seed <= kVariants; ++seed)
    CountExposures(shader.context(), reference, {.seed = seed}, exposures);
  EXPECT_GE(exposures["SDiv by a negative constant as UDiv"].exposing, kVariants / 20);
  for (const auto& [name, exposure] : exposures) EXPECT_GT(exposure.exposing, 0) << name;
}

}  // namespace
}  // namespace morph
