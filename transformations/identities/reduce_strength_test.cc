#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr std::string_view kStep =
    "reduce_strength { result_id: %r fresh_id: [%t1, %t2, %t3, %t4, %t5, %t6] }";

Fixture Computing(std::string_view operation) {
  return Fixture(
      {.globals = R"(%k3 = OpConstant %uint 3
                                %k4 = OpConstant %uint 4
                                %k10 = OpConstant %uint 10
                                %k15 = OpConstant %uint 15
                                %k30 = OpConstant %uint 30
                                %k31 = OpConstant %uint 31
                                %least = OpConstant %uint 0x80000000)",
       .body = absl::StrCat("%n = OpNot %uint %x \n %r = ", operation, "\n OpStore %out %r")});
}

TEST(ReduceStrength, KeepsEveryResult) {
  const std::string_view cases[][2] = {
      {"OpIMul %uint %n %k10", "OpIAdd %uint %t1 %t2"},
      {"OpUDiv %uint %n %k4", "OpShiftRightLogical %uint %n %uint_2"},
      {"OpUMod %uint %n %k4", "OpBitwiseAnd %uint %n %k3"},
      {"OpShiftLeftLogical %uint %n %uint_2", "OpIMul %uint %n %k4"},
      {"OpSDiv %uint %n %k4", "OpShiftRightArithmetic %uint %t3 %uint_2"},
      {"OpSDiv %uint %x %k4", "OpShiftRightArithmetic %uint %t3 %uint_2"},
  };
  for (const auto& [before, after] : cases) {
    EXPECT_THAT(Computing(before).Apply(kStep), testing::HasSubstr(absl::StrCat("+ %r = ", after)));
  }
}

TEST(ReduceStrength, LeavesOtherConstantsAlone) {
  for (const char* operation :
       {"OpIMul %uint %n %k15", "OpIMul %uint %n %uint_0", "OpIMul %uint %n %y",
        "OpUDiv %uint %n %k10", "OpSDiv %uint %n %least", "OpSDiv %uint %n %uint_1"}) {
    EXPECT_THAT(Computing(operation).Check(kStep), IsInapplicable("does not suit")) << operation;
  }
}

}  // namespace
}  // namespace morph
