#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%private_uint = OpTypePointer Private %uint
                  %private_float = OpTypePointer Private %float
                  %type = OpTypeFunction %uint %bool %uint %float
                  %half = OpConstant %float 0.5)",
                                .body = R"(%call = OpFunctionCall %uint %f %true %x %half
               OpStore %out %call)",
                                .functions = R"(%f = OpFunction %uint None %type
                    %b = OpFunctionParameter %bool
                    %p = OpFunctionParameter %uint
                    %r = OpFunctionParameter %float
                    %start = OpLabel
                    %v = OpVariable %ptr_uint Function
                    %same = OpCopyObject %uint %p
                    OpReturnValue %same
                    OpFunctionEnd)",
                                .version = Version(1, 4)};

std::string Step(std::string_view parameter = "%p") {
  return absl::Substitute(
      "replace_parameter_with_global { parameter_id: $0 global_variable_fresh_id: %global "
      "function_type_fresh_id: %new_type }",
      parameter);
}

TEST(ReplaceParameterWithGlobal, StoresBeforeTheCallAndLoadsAfterTheVariables) {
  Fixture shader(kShader);
  shader.GivenSynonyms("%p", "%same").Apply(Step());
  for (std::string_view lines :
       {"%global = OpVariable %private_uint Private %uint_0\n",
        "OpStore %global %x\n%call = OpFunctionCall %uint %f %true %half\n",
        "%v = OpVariable %ptr_uint Function\n%p = OpLoad %uint %global\n"}) {
    EXPECT_THAT(shader.Text(), testing::HasSubstr(lines));
  }
  EXPECT_TRUE(shader.AreSynonyms("%p", "%same"));
  EXPECT_FALSE(shader.facts().HasIrrelevantPointee(shader["%global"]));
}

TEST(ReplaceParameterWithGlobal, KeepsAnIrrelevantParameterIrrelevant) {
  Fixture shader(kShader);
  shader.GivenIrrelevant("%p").Apply(Step());
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%p"]));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%global"]));
}

TEST(ReplaceParameterWithGlobal, NeedsAParameterAPointerTypeAndAZero) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("%same")), IsInapplicable("parameter is missing"));
  EXPECT_THAT(shader.Check(Step("%b")), IsInapplicable("pointer type is missing"));
  EXPECT_THAT(shader.Check(Step("%r")), IsInapplicable("zero"));
}

TEST(ReplaceParameterWithGlobal, FearsACallBetweenTheStoreAndTheLoad) {
  Fixture shader(kShader);
  shader.Given("function_is_livesafe_fact { function_id: %main }");
  EXPECT_THAT(shader.Check(Step()), IsUnproven("livesafe"));
}

}  // namespace
}  // namespace morph
