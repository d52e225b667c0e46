#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(RewriteIntegerOperations, EmitsEachOfItsKinds) {
  const PassRuns runs =
      RunPass("rewrite_integer_operations",
              Fixture({.capabilities = R"(%glsl = OpExtInstImport "GLSL.std.450")",
                       .body = R"(%a = OpBitwiseAnd %uint %x %y
                                %b = OpIMul %uint %a %uint_2
                                %c = OpExtInst %uint %glsl UMax %b %x
                                %d = OpULessThan %bool %c %y
                                %e = OpSelect %uint %d %c %a
                                OpStore %out %e)"}),
              60);
  for (const char* kind : {"apply_de_morgan", "expand_to_mixed_arithmetic", "reduce_strength",
                           "expand_min_max", "rewrite_integer_comparison"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
