
#include "testing/pass_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.variables = "%local = OpVariable %ptr_uint Function",
                                .body = R"(OpSelectionMerge %end None
                                           OpBranchConditional %true %end %dead
                                           %dead = OpLabel
                                           OpBranch %end
                                           %end = OpLabel)"};

TEST(AddStores, NeedsDeadCodeOrIrrelevantMemory) {
  EXPECT_THAT(RunPass("add_stores", Fixture(kShader)).kinds, testing::IsEmpty());
  EXPECT_GT(RunPass("add_stores", Fixture(kShader).GivenDead("%dead")).Count("store"), 100);
  EXPECT_GT(RunPass("add_stores", Fixture(kShader).GivenIrrelevantPointee("%local")).Count("store"),
            100);
}

}  // namespace
}  // namespace morph
