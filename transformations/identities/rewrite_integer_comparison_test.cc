#include <string>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Rewrite(bool second) {
  return absl::Substitute(
      "rewrite_integer_comparison { result_id: %r second_form: $0 fresh_id: [%a, %b, %c] }",
      second);
}

TEST(RewriteIntegerComparison, KeepsEveryResult) {
  for (const char* opcode : {"OpIEqual", "OpINotEqual", "OpULessThan", "OpSLessThan",
                             "OpUGreaterThanEqual", "OpSGreaterThanEqual"}) {
    for (const char* other : {"%n", "%x"}) {
      for (bool second : {false, true}) {
        Fixture shader({.globals = "%sign = OpConstant %uint 0x80000000",
                        .body = absl::Substitute(R"(%n = OpNot %uint %y
                                                    %r = $0 %bool %x $1
                                                    %s = OpSelect %uint %r %uint_1 %uint_2
                                                    OpStore %out %s)",
                                                 opcode, other)});
        EXPECT_THAT(shader.Apply(Rewrite(second)), testing::HasSubstr("+ %a = "));
      }
    }
  }
}

TEST(RewriteIntegerComparison, LeavesFloatsAlone) {
  Fixture shader({.body = "%f = OpConvertUToF %float %x \n %r = OpFOrdLessThan %bool %f %f"});
  EXPECT_THAT(shader.Check(Rewrite(true)), IsInapplicable("does not suit"));
}

}  // namespace
}  // namespace morph
