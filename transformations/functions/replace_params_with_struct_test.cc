#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = "OpMemberDecorate %Relaxed 0 RelaxedPrecision",
                                .globals = R"(%Pair = OpTypeStruct %bool %uint
                  %Mixed = OpTypeStruct %uint %float
                  %Relaxed = OpTypeStruct %uint
                  %undefined = OpUndef %float
                  %type = OpTypeFunction %uint %uint %float %bool
                  %unary = OpTypeFunction %void %uint)",
                                .body = R"(%call = OpFunctionCall %uint %f %x %undefined %true
               OpStore %out %call)",
                                .functions = R"(%f = OpFunction %uint None %type
                    %p = OpFunctionParameter %uint
                    %r = OpFunctionParameter %float
                    %b = OpFunctionParameter %bool
                    %start = OpLabel
                    %chosen = OpSelect %uint %b %p %uint_2
                    OpReturnValue %chosen
                    OpFunctionEnd
                    %g = OpFunction %void None %unary
                    %q = OpFunctionParameter %uint
                    %g_start = OpLabel
                    OpReturn
                    OpFunctionEnd)"};

std::string Step(std::string_view parameters, std::string_view call = "%call") {
  return absl::Substitute(
      "replace_params_with_struct { parameter_id: [$0] fresh_function_type_id: %new_type "
      "fresh_parameter_id: %whole caller_id_to_fresh_composite_id { first: $1 second: %packed } }",
      parameters, call);
}

TEST(ReplaceParamsWithStruct, PacksInTheOrderOfTheList) {
  Fixture shader(kShader);
  shader.Apply(Step("%b, %p"));
  EXPECT_THAT(shader.Text(), testing::HasSubstr(Tidy(R"(
      %packed = OpCompositeConstruct %Pair %true %x
      %call = OpFunctionCall %uint %f %undefined %packed)")));
  EXPECT_THAT(shader.Text(), testing::HasSubstr(Tidy(R"(
      %r = OpFunctionParameter %float
      %whole = OpFunctionParameter %Pair
      %start = OpLabel
      %p = OpCompositeExtract %uint %whole 1
      %b = OpCompositeExtract %bool %whole 0)")));
}

TEST(ReplaceParamsWithStruct, NeedsDistinctParametersOfOneFunction) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("")), IsInapplicable("empty"));
  EXPECT_THAT(shader.Check(Step("%b, %x")), IsInapplicable("parameter is missing"));
  EXPECT_THAT(shader.Check(Step("%b, %q")), IsInapplicable("another function's"));
  EXPECT_THAT(shader.Check(Step("%p, %p")), IsInapplicable("repeated"));
}

TEST(ReplaceParamsWithStruct, NeedsTheStructAndAnIdForEachCall) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("%p, %b")), IsInapplicable("struct type is missing"));
  EXPECT_THAT(shader.Check(Step("%b, %p", "%x")), IsInapplicable("no fresh id"));
}

TEST(ReplaceParamsWithStruct, KeepsValuesExactAndDefined) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("%p")), IsUnproven("relaxed precision"));
  EXPECT_THAT(shader.Check(Step("%p, %r")), IsUnproven("mix defined and undefined"));
}

}  // namespace
}  // namespace morph
