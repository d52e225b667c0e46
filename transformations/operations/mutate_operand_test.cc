#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr std::string_view kStep = "mutate_operand { use @%sum:1 replacement_id: %uint_0 }";

// %sum goes through a variable and a call, and comes back as %back.
Fixture Then(std::string_view rest) {
  return Fixture({.globals = "%fn_uint = OpTypeFunction %uint %ptr_uint",
                  .variables = "%local = OpVariable %ptr_uint Function",
                  .body = absl::StrCat(R"(%sum = OpIAdd %uint %uint_0 %uint_1
                                          OpStore %local %sum
                                          %back = OpFunctionCall %uint %read %local
                                          )",
                                       rest),
                  .functions = R"(%read = OpFunction %uint None %fn_uint
                                  %pointer = OpFunctionParameter %ptr_uint
                                  %start = OpLabel
                                  %loaded = OpLoad %uint %pointer
                                  OpReturnValue %loaded
                                  OpFunctionEnd)"});
}

TEST(MutateOperand, ChangesAResultAndForgetsWhatWasKnownOfIt) {
  Fixture shader = Then("OpStore %out %back");
  shader.GivenSynonyms("%back", "%uint_1");
  EXPECT_THAT(shader.Check(kStep), IsUnproven("changes what the module computes"));
  EXPECT_THAT(shader.ApplyUnproven(kStep),
              testing::HasSubstr("+ %sum = OpIAdd %uint %uint_0 %uint_0"));
  EXPECT_FALSE(shader.AreSynonyms("%back", "%uint_1"));
  EXPECT_FALSE(shader.context().definedness().IsDefined(shader["%back"]));
  EXPECT_TRUE(shader.context().definedness().IsDefined(shader["%x"]));
}

TEST(MutateOperand, NeverReachesWhatDecidesAnything) {
  for (const char* rest :
       {"%q = OpUDiv %uint %x %back", "%q = OpShiftLeftLogical %uint %x %back",
        "OpSelectionMerge %end None \n OpSwitch %back %end \n %end = OpLabel",
        "OpStore %out %back \n %again = OpLoad %uint %out \n %q = OpUDiv %uint %x %again"}) {
    EXPECT_THAT(Then(rest).Check(kStep), IsUnproven("may reach")) << rest;
  }
}

TEST(MutateOperand, TellsTheMembersOfABufferApart) {
  EXPECT_THAT(Then("OpStore %out %back \n %q = OpUDiv %uint %y %x").Check(kStep),
              IsUnproven("changes what"));
}

}  // namespace
}  // namespace morph
