#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%old = OpTypeFunction %uint %uint
                  %extended = OpTypeFunction %uint %uint %bool %uint
                  %swapped = OpTypeFunction %uint %uint %uint %bool
                  %other_return = OpTypeFunction %bool %uint %bool %uint)",
                                .body = R"(%first = OpFunctionCall %uint %f %x
               %second = OpFunctionCall %uint %f %first
               OpStore %out %second)",
                                .functions = R"(%f = OpFunction %uint None %old
                    %p = OpFunctionParameter %uint
                    %start = OpLabel
                    %sum = OpIAdd %uint %p %uint_2
                    OpReturnValue %sum
                    OpFunctionEnd)"};

struct Step {
  std::string Text() const {
    return absl::Substitute(
        "add_parameters { function_id: $0 new_type_id: $1 new_parameter_type: [$2] "
        "new_parameter_id: [$3] constant_id: [$4] }",
        function, new_type, types, ids, constants);
  }

  std::string_view function = "%f";
  std::string_view new_type = "%extended";
  std::string_view types = "%bool, %uint";
  std::string_view ids = "%a, %b";
  std::string_view constants = "%false, %uint_0";
};

std::string Check(const Step& step) { return Fixture(kShader).Check(step.Text()); }

TEST(AddParameters, ExtendsTheFunctionAndEveryCall) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Step().Text()), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %first = OpFunctionCall %uint %f %x
      - %second = OpFunctionCall %uint %f %first
      + %first = OpFunctionCall %uint %f %x %false %uint_0
      + %second = OpFunctionCall %uint %f %first %false %uint_0
        OpFunctionEnd
      - %f = OpFunction %uint None %old
      + %f = OpFunction %uint None %extended
        %p = OpFunctionParameter %uint
      + %a = OpFunctionParameter %bool
      + %b = OpFunctionParameter %uint)"));
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%a"]));
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%b"]));
  EXPECT_FALSE(shader.facts().IsIrrelevant(shader["%p"]));
}

TEST(AddParameters, NeedsAFunctionThatIsNoEntryPoint) {
  EXPECT_THAT(Check({.function = "%x"}), IsInapplicable("function is missing"));
  EXPECT_THAT(Check({.function = "%main"}), IsInapplicable("entry point"));
}

TEST(AddParameters, LeavesExportedAndImportedSignaturesAlone) {
  Fixture library({.whole = R"(OpCapability Shader
                               OpCapability Linkage
                               OpMemoryModel Logical GLSL450
                               OpDecorate %imported LinkageAttributes "imported" Import
                               OpDecorate %f LinkageAttributes "f" Export
                               %void = OpTypeVoid
                               %fn = OpTypeFunction %void
                               %imported = OpFunction %void None %fn
                               OpFunctionEnd
                               %f = OpFunction %void None %fn
                               %start = OpLabel
                               OpReturn
                               OpFunctionEnd)"});
  EXPECT_THAT(library.Check(Step().Text()), IsInapplicable("exported"));
  EXPECT_THAT(library.Check(Step{.function = "%imported"}.Text()), IsInapplicable("imported"));
}

TEST(AddParameters, NeedsListsOfOneLength) {
  EXPECT_THAT(Check({.types = "", .ids = "", .constants = ""}), IsInapplicable("are empty"));
  EXPECT_THAT(Check({.types = "%bool"}), IsInapplicable("differ in length"));
  EXPECT_THAT(Check({.ids = "%a"}), IsInapplicable("differ in length"));
  EXPECT_THAT(Check({.constants = "%false"}), IsInapplicable("differ in length"));
}

TEST(AddParameters, NeedsTypes) {
  EXPECT_THAT(Check({.types = "%bool, %absent"}), IsInapplicable("type is missing"));
  EXPECT_THAT(Check({.types = "%bool, %void"}), IsInapplicable("type is void"));
}

TEST(AddParameters, NeedsFreshDistinctIds) {
  EXPECT_THAT(Check({.ids = "%a, %x"}), IsInapplicable("already in use"));
  EXPECT_THAT(Check({.ids = "%a, %a"}), IsInapplicable("repeated"));
}

TEST(AddParameters, NeedsConstantsOfThoseTypes) {
  EXPECT_THAT(Check({.constants = "%false, %absent"}), IsInapplicable("constant is missing"));
  EXPECT_THAT(Check({.constants = "%false, %x"}), IsInapplicable("not a constant"));
  EXPECT_THAT(Check({.constants = "%false, %true"}), IsInapplicable("of another type"));
}

TEST(AddParameters, NeedsExactlyTheExtendedType) {
  EXPECT_THAT(Check({.new_type = "%uint"}), IsInapplicable("not a function type"));
  for (std::string_view type : {"%old", "%swapped", "%other_return"}) {
    EXPECT_THAT(Check({.new_type = type}), IsInapplicable("not the old one followed by"));
  }
}

}  // namespace
}  // namespace morph
