#include <string_view>

#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

constexpr std::string_view kStep =
    "replace_switch_with_if_chain { header_id: %entry fresh_id: [%a, %b, %c, %d, %e, %f, %g, %h, "
    "%i] }";

TEST(ReplaceSwitchWithIfChain, TestsEachTargetOnce) {
  EXPECT_THAT(Fixture({.body = ThreeWaySwitch("1 %one 2 %two 0 %one")}).Apply(kStep),
              testing::AllOf(testing::HasSubstr("+ OpSwitch %x %a\n"),
                             testing::HasSubstr("+ %d = OpLogicalOr %bool %b %c"),
                             testing::HasSubstr("+ OpBranchConditional %d %one %e"),
                             testing::HasSubstr("+ %same = OpPhi %uint %y %e")));
}

TEST(ReplaceSwitchWithIfChain, NeedsSeparateArmsAndTheirConstants) {
  EXPECT_THAT(Fixture({.body = kFallThrough}).Check(kStep), IsInapplicable("falls into"));
  EXPECT_THAT(Fixture({.body = ThreeWaySwitch("1 %one 9 %two")}).Check(kStep),
              IsInapplicable("missing"));
  EXPECT_THAT(Fixture({.body = ThreeWaySwitch()}).GivenIrrelevant("%x").Check(kStep),
              IsUnproven("irrelevant"));
}

}  // namespace
}  // namespace morph
