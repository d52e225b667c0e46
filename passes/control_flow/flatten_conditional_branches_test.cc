#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(FlattenConditionalBranches, WrapsWhatIsUnsafeAndDeclaresSelectors) {
  const Fixture shader({.body = IfElse({.header = "%v = OpCompositeConstruct %v2uint %x %y",
                                        .yes = "%q = OpUDiv %uint %x %y\nOpStore %out %q",
                                        .join = "%phi = OpPhi %v2uint %v %yes %v %no"})});
  const PassRuns runs = RunPass("flatten_conditional_branches", shader);
  EXPECT_FALSE(runs.Added(Op::OpUDiv).empty());
  EXPECT_GT(runs.Count("add_type_vector"), 0);
}

TEST(FlattenConditionalBranches, LeavesDeadArms) {
  Fixture shader({.body = IfElse({.condition = "%true"})});
  EXPECT_THAT(RunPass("flatten_conditional_branches", shader.GivenDead("%no")).kinds,
              testing::IsEmpty());
}

}  // namespace
}  // namespace morph
