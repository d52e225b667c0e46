#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Replace(int form, std::string_view x = "%x") {
  return absl::Substitute(
      "replace_bool_with_opaque_predicate { use @%r:0 form: $0 x_id: $1 y_id: %y fresh_id: [%t1, "
      "%t2, %t3, %t4, %t5, %t6] }",
      form, x);
}

// The forms depend only on the low three bits, and the loop tries each %i with each %j.
Fixture AllPairs(std::string_view constant) {
  return Fixture({.globals = R"(%k3 = OpConstant %uint 3
                                %k7 = OpConstant %uint 7
                                %k64 = OpConstant %uint 64)",
                  .body = absl::Substitute(R"(OpBranch %loop
                    %loop = OpLabel
                    %i = OpPhi %uint %uint_0 %entry %next %loop
                    %sum = OpPhi %uint %uint_0 %entry %more %loop
                    %j = OpShiftRightLogical %uint %i %k3
                    %r = OpSelect %uint $0 %uint_1 %uint_2
                    %more = OpIAdd %uint %sum %r
                    %next = OpIAdd %uint %i %uint_1
                    %again = OpULessThan %bool %next %k64
                    OpLoopMerge %done %loop None
                    OpBranchConditional %again %loop %done
                    %done = OpLabel
                    OpStore %out %more)",
                                           constant)});
}

TEST(ReplaceBoolWithOpaquePredicate, HoldsForAllIntegersInEveryForm) {
  for (int form = 0; form < 6; ++form) {
    for (const char* constant : {"%true", "%false"}) {
      const std::string step = absl::Substitute(
          "replace_bool_with_opaque_predicate { use @%r:0 form: $0 x_id: %i y_id: %j fresh_id: "
          "[%t1, %t2, %t3, %t4, %t5, %t6] }",
          form);
      EXPECT_THAT(AllPairs(constant).Apply(step), testing::HasSubstr("+ %r = OpSelect %uint %t"));
    }
  }
}

TEST(ReplaceBoolWithOpaquePredicate, NeedsADefinedRelevantInteger) {
  Fixture shader({.body = R"(%u = OpUndef %uint
                             %f = OpConvertUToF %float %x
                             %r = OpSelect %uint %true %x %y)"});
  EXPECT_THAT(shader.Check(Replace(0, "%u")), IsUnproven("undefined"));
  EXPECT_THAT(shader.Check(Replace(0, "%f")), IsInapplicable("does not suit"));
  EXPECT_THAT(shader.Check(Replace(0, "%r")), IsInapplicable("not available"));
  EXPECT_THAT(shader.GivenIrrelevant("%x").Check(Replace(0)), IsUnproven("irrelevant"));
}

}  // namespace
}  // namespace morph
