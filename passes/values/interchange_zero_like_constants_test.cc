#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(InterchangeZeroLikeConstants, GoesBothWays) {
  const PassRuns to_null =
      RunPass("interchange_zero_like_constants", Fixture({.body = "OpStore %out %uint_0"}));
  EXPECT_THAT(to_null.Added(Op::OpConstantNull), testing::Not(testing::IsEmpty()));
  const PassRuns from_null = RunPass(
      "interchange_zero_like_constants",
      Fixture({.globals = "%null = OpConstantNull %v2uint", .body = "%r = OpNot %v2uint %null"}));
  EXPECT_THAT(from_null.Added(Op::OpConstantComposite), testing::Not(testing::IsEmpty()));
  EXPECT_GT(from_null.Count("replace_id_with_synonym"), 0);
}

}  // namespace
}  // namespace morph
