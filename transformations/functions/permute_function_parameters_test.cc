#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

ShaderText With(std::string_view globals) {
  return {.globals = globals,
          .body = "%call = OpFunctionCall %uint %f %x %true\nOpStore %out %call",
          .functions = R"(%f = OpFunction %uint None %old
                          %a = OpFunctionParameter %uint
                          %b = OpFunctionParameter %bool
                          %start = OpLabel
                          %result = OpSelect %uint %b %a %uint_0
                          OpReturnValue %result
                          OpFunctionEnd)"};
}

constexpr std::string_view kOld =
    "%old = OpTypeFunction %uint %uint %bool\n%last = OpConstant %uint 9";

std::string Permute(std::string_view order, std::string_view function = "%f") {
  return absl::Substitute(
      "permute_function_parameters { function_id: $1 function_type_fresh_id: %new permutation: "
      "[$0] }",
      order, function);
}

TEST(PermuteFunctionParameters, RewritesATypeWithNoOtherUser) {
  EXPECT_THAT(Fixture(With(kOld)).Apply(Permute("1, 0")), Changes(R"(
        %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %old = OpTypeFunction %uint %uint %bool
        %last = OpConstant %uint 9
      + %old = OpTypeFunction %uint %bool %uint
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %call = OpFunctionCall %uint %f %x %true
      + %call = OpFunctionCall %uint %f %true %x
        %f = OpFunction %uint None %old
      - %a = OpFunctionParameter %uint
        %b = OpFunctionParameter %bool
      + %a = OpFunctionParameter %uint)"));
}

TEST(PermuteFunctionParameters, PrefersAMatchingTypeAndRemovesTheOld) {
  Fixture shader(With(absl::StrCat(kOld, "\n%match = OpTypeFunction %uint %bool %uint")));
  shader.Apply(Permute("1, 0"));
  EXPECT_EQ(shader["%f"].function().type(), shader["%match"]);
  EXPECT_FALSE(shader["%old"]);
}

TEST(PermuteFunctionParameters, DeclaresANewTypeIfTheOldIsStillUsed) {
  ShaderText text = With(kOld);
  text.annotations = "OpName %old \"old\"";
  Fixture shader(text);
  EXPECT_THAT(shader.Apply(Permute("1, 0")),
              testing::HasSubstr("+ %new = OpTypeFunction %uint %bool %uint"));
  EXPECT_TRUE(shader["%old"]);
}

TEST(PermuteFunctionParameters, NeedsAPermutationOfAnInternalFunctionsParameters) {
  Fixture shader(With(kOld));
  EXPECT_THAT(shader.Check(Permute("", "%main")), IsInapplicable("entry point"));
  for (std::string_view order : {"0", "0, 0", "1, 2", "1, 0, 2"}) {
    EXPECT_THAT(shader.Check(Permute(order)), IsInapplicable("not a permutation"));
  }
}

}  // namespace
}  // namespace morph
