#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(WrapOperandsInMinMax, WrapsOperands) {
  EXPECT_GT(RunPass("wrap_operands_in_min_max",
                    Fixture({.capabilities = R"(%glsl = OpExtInstImport "GLSL.std.450")",
                             .body = "OpStore %out %x"}),
                    60)
                .Count("wrap_operand_in_min_max"),
            0);
}

}  // namespace
}  // namespace morph
