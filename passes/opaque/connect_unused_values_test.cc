#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ConnectUnusedValues, MakesTheOutputDependOnThem) {
  const PassRuns runs =
      RunPass("connect_unused_values",
              Fixture({.body = "%unused = OpConvertUToF %float %y \n OpStore %out %x"}));
  EXPECT_GT(runs.Count("wrap_operand_in_select"), 0);
  EXPECT_GT(runs.Count("replace_bool_with_opaque_predicate"), 0);
  EXPECT_EQ(runs.Count("wrap_operand_in_opaque_identity"), 0);
}

TEST(ConnectUnusedValues, StoresThemInDeadCode) {
  Fixture shader({.body = IfElse({.yes = "%unused = OpIAdd %uint %x %y", .condition = "%false"})});
  EXPECT_GT(RunPass("connect_unused_values", shader.GivenDead("%yes")).Count("store"), 0);
}

}  // namespace
}  // namespace morph
