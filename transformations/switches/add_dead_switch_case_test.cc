#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::string Add(int literal, std::string_view target) {
  return absl::Substitute(
      "add_dead_switch_case { header_id: %entry fresh_id: %new literal: $0 falls_into_id: $1 }",
      literal, target);
}

Fixture On(std::string_view selector) {
  return Fixture({.body = absl::StrCat("%less = OpULessThan %bool %x %y \n %s = ", selector, "\n",
                                       ThreeWaySwitch("1 %one 2 %two", "%s"))});
}

TEST(AddDeadSwitchCase, ComesJustBeforeTheCaseThatItFallsInto) {
  Fixture shader = On("OpSelect %uint %less %uint_0 %uint_2");
  EXPECT_THAT(shader.Apply(Add(7, "%two")),
              testing::AllOf(testing::HasSubstr("+ OpSwitch %s %other 1 %one 7 %new 2 %two"),
                             testing::HasSubstr("%y %entry %y %new")));
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%new")));
}

TEST(AddDeadSwitchCase, NeedsAValueThatTheSelectorNeverHas) {
  EXPECT_THAT(On("OpSelect %uint %less %uint_0 %uint_2").Check(Add(0, "%one")),
              IsUnproven("may have"));
  EXPECT_THAT(On("OpIAdd %uint %x %y").Check(Add(7, "%one")), IsUnproven("may have"));
  EXPECT_THAT(On("OpBitwiseAnd %uint %x %uint_2").Check(Add(0, "%other")), IsUnproven("may have"));
  EXPECT_THAT(On("OpBitwiseAnd %uint %x %uint_2").Apply(Add(3, "%other")),
              testing::HasSubstr("2 %two 3 %new"));
}

TEST(AddDeadSwitchCase, NeverMakesASecondFallIntoOneCase) {
  EXPECT_THAT(Fixture({.body = kFallThrough}).Check(Add(7, "%two")),
              IsInapplicable("switch alone"));
  EXPECT_THAT(Fixture({.body = kFallThrough}).Check(Add(2, "%one")),
              IsInapplicable("has that case"));
}

}  // namespace
}  // namespace morph
