#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.variables = "%v = OpVariable %ptr_uint Function %uint_0",
                                .body = R"(OpBranch %a
                                           %a = OpLabel
                                           %less = OpULessThan %bool %x %uint_2
                                           OpSelectionMerge %c None
                                           OpBranchConditional %less %b %c
                                           %b = OpLabel
                                           OpStore %v %x
                                           OpBranch %c
                                           %c = OpLabel
                                           %phi = OpPhi %uint %x %a %uint_2 %b
                                           OpBranch %d
                                           %d = OpLabel
                                           %last = OpPhi %uint %phi %c
                                           OpBranch %e
                                           %e = OpLabel
                                           OpStore %out %last)"};

// Inside the new function, %name is %name2.
std::string Step(std::string_view entry, std::string_view exit, std::string_view inputs = "",
                 std::string_view outputs = "", std::string_view more = "") {
  const auto map = [](std::string_view field, std::string_view names) {
    std::string text;
    for (std::string_view name : absl::StrSplit(names, ' ', absl::SkipEmpty())) {
      absl::StrAppend(&text, field, " { first: ", name, " second: ", name, "2 } ");
    }
    return text;
  };
  return absl::Substitute(
      "outline_function { entry_block: $0 exit_block: $1 new_function_struct_return_type_id: "
      "%Results new_function_type_id: %type new_function_id: %f new_function_region_entry_block: "
      "%start new_caller_result_id: %call new_callee_result_id: %results $2 $3 $4 }",
      entry, exit, map("input_id_to_fresh_id", inputs), map("output_id_to_fresh_id", outputs),
      more);
}

TEST(OutlineFunction, PassesInputsAndReturnsOutputs) {
  Fixture shader(kShader);
  shader.Apply(Step("%a", "%c", "%x %v", "%phi"));
  EXPECT_THAT(shader.Text(), testing::HasSubstr(Tidy(R"(
      %a = OpLabel
      %call = OpFunctionCall %Results %f %v %x
      %phi = OpCompositeExtract %uint %call 0
      OpBranch %d
      %d = OpLabel
      %last = OpPhi %uint %phi %a)")));
  EXPECT_THAT(shader.Text(), testing::EndsWith(Tidy(R"(
      %f = OpFunction %Results None %type
      %v2 = OpFunctionParameter %ptr_uint
      %x2 = OpFunctionParameter %uint
      %start = OpLabel
      %less = OpULessThan %bool %x2 %uint_2
      OpSelectionMerge %c None
      OpBranchConditional %less %b %c
      %b = OpLabel
      OpStore %v2 %x2
      OpBranch %c
      %c = OpLabel
      %phi2 = OpPhi %uint %x2 %start %uint_2 %b
      %results = OpCompositeConstruct %Results %phi2
      OpReturnValue %results
      OpFunctionEnd)")));
}

TEST(OutlineFunction, LeavesTheExitsSelectionInTheCaller) {
  Fixture shader(kShader);
  shader.Apply(Step("%a", "%a", "%x", "%less"));
  EXPECT_THAT(shader.Text(), testing::HasSubstr("%less = OpCompositeExtract %bool %call 0\n"
                                                "OpSelectionMerge %c None\n"));
}

TEST(OutlineFunction, CarriesFactsButMakesNoLivesafeFunction) {
  Fixture shader(kShader);
  shader.GivenIrrelevantPointee("%v").Given("function_is_livesafe_fact { function_id: %main }");
  shader.GivenDead("%b").Apply(Step("%b", "%b", "%x %v"));
  EXPECT_TRUE(shader["%f"].type().is_void());
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%start")));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%v2"]));
  EXPECT_FALSE(shader.facts().IsLivesafe(shader["%f"].function()));
}

TEST(OutlineFunction, LetsDecorationsFollowTheirValues) {
  ShaderText text = kShader;
  text.annotations = "OpDecorate %x RelaxedPrecision\nOpDecorate %phi RelaxedPrecision";
  Fixture shader(text);
  EXPECT_THAT(shader.Check(Step("%a", "%c", "%x %v", "%phi")), IsUnproven("would be lost"));
  shader.Apply(Step("%a", "%c", "%x %v", "%phi", "keep_decorations: true"));
  for (std::string_view name : {"%x", "%x2", "%phi", "%phi2"}) {
    EXPECT_TRUE(HasDecoration(shader[name], spv::Decoration::RelaxedPrecision)) << name;
  }
}

TEST(OutlineFunction, NeedsARegionOfWholeConstructs) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("%a", "%x")), IsInapplicable("block is missing"));
  EXPECT_THAT(shader.Check(Step("%a", "%b")), IsInapplicable("single-entry, single-exit"));
  EXPECT_THAT(shader.Check(Step("%entry", "%entry")), IsInapplicable("a variable"));
  EXPECT_THAT(shader.Check(Step("%c", "%c")), IsInapplicable("a phi"));
  Fixture loop({.body = R"(OpBranch %loop
                           %loop = OpLabel
                           OpLoopMerge %done %loop None
                           OpBranchConditional %false %loop %done
                           %done = OpLabel)"});
  EXPECT_THAT(loop.Check(Step("%loop", "%done")), IsInapplicable("heads a loop"));
}

TEST(OutlineFunction, NeedsValuesThatMayCross) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("%a", "%c", "%x", "%phi")), IsInapplicable("no fresh id"));
  EXPECT_THAT(shader.Check(Step("%a", "%c", "%x %v")), IsInapplicable("no fresh id"));
  EXPECT_THAT(shader.Check(Step("%e", "%e", "%out %last")), IsInapplicable("pointer argument"));
  Fixture mixed({.body = R"(OpBranch %a
                            %a = OpLabel
                            %undefined = OpUndef %uint
                            %one = OpCopyObject %uint %uint_1
                            OpBranch %b
                            %b = OpLabel
                            %sum = OpIAdd %uint %undefined %one)"});
  EXPECT_THAT(mixed.Check(Step("%a", "%a", "", "%undefined %one")), IsUnproven("would mix"));
}

}  // namespace
}  // namespace morph
