#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddOpaqueConstants, HidesBoolsIntegersAndFloats) {
  const PassRuns runs =
      RunPass("add_opaque_constants",
              Fixture({.globals = "%half = OpConstant %float 0.5",
                       .body = IfElse({.yes = "%bits = OpBitcast %uint %half \n OpStore %out %bits",
                                       .condition = "%true"})}),
              60);
  for (const char* kind : {"replace_bool_with_opaque_predicate", "replace_float_with_bits",
                           "wrap_operand_in_opaque_identity"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

TEST(AddOpaqueConstants, ReadsABuiltInIfThereIsNothingElse) {
  for (bool is_fragment : {false, true}) {
    Fixture shader({.body = IfElse({.yes = "OpStore %out %x", .condition = "%true"}),
                    .is_fragment = is_fragment});
    const PassRuns runs =
        RunPass("add_opaque_constants", shader.GivenIrrelevant("%x").GivenIrrelevant("%y"));
    EXPECT_GT(runs.Count("add_built_in_input"), 0);
    EXPECT_GT(runs.Count("replace_bool_with_opaque_predicate"), 0);
  }
}

}  // namespace
}  // namespace morph
