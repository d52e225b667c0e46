#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Expand(bool second) {
  return absl::Substitute(
      "expand_to_mixed_arithmetic { result_id: %r second_form: $0 fresh_id: [%t1, %t2, %t3, %t4, "
      "%t5, %t6] }",
      second);
}

TEST(ExpandToMixedArithmetic, KeepsEveryResult) {
  for (const char* operation :
       {"OpIAdd %uint %x %y", "OpISub %uint %x %y", "OpBitwiseXor %uint %x %y",
        "OpBitwiseAnd %uint %x %y", "OpBitwiseOr %uint %x %y", "OpNot %uint %x",
        "OpSNegate %uint %x"}) {
    for (bool second : {false, true}) {
      Fixture shader({.body = absl::StrCat("%r = ", operation, "\n OpStore %out %r")});
      EXPECT_THAT(shader.Apply(Expand(second)),
                  testing::HasSubstr(absl::StrCat("- %r = ", operation)));
    }
  }
}

TEST(ExpandToMixedArithmetic, NeedsItsConstants) {
  Fixture shader({.body = "%r = OpIAdd %uint %x %y"});
  EXPECT_THAT(shader.GivenIrrelevant("%uint_2").Check(Expand(false)), IsInapplicable("missing"));
}

}  // namespace
}  // namespace morph
