#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = R"(
    OpDecorate %Uniforms Block
    OpMemberDecorate %Uniforms 0 Offset 0
    OpMemberDecorate %Uniforms 1 Offset 4
    OpMemberDecorate %Uniforms 1 RelaxedPrecision
    OpDecorate %uniforms DescriptorSet 0
    OpDecorate %uniforms Binding 1)",
                                .globals = R"(
    %Uniforms = OpTypeStruct %uint %uint
    %ptr_Uniforms = OpTypePointer Uniform %Uniforms
    %uniforms = OpVariable %ptr_Uniforms Uniform
    %uniform_uint = OpTypePointer Uniform %uint
    %last_pointer = OpTypePointer Uniform %uint
    %int_0 = OpConstant %int 0
    %int_1 = OpConstant %int 1)",
                                .body = R"(
    %in_use = OpAccessChain %uniform_uint %uniforms %uint_0
    %sum = OpIAdd %uint %uint_1 %uint_2
    %signed = OpSNegate %int %int_1
    OpStore %out %sum)"};

// Both uniforms hold 2.
Fixture Known(const ShaderText& text = kShader) {
  Fixture shader(text);
  for (int index : {0, 1}) {
    shader.Given(
        absl::Substitute("constant_uniform_fact { constant_word: 2 "
                         "uniform_buffer_element_descriptor { binding: 1 index: $0 } }",
                         index));
  }
  return shader;
}

std::string Load(std::string_view use, int index = 0, int binding = 1) {
  return absl::Substitute(
      "replace_constant_with_uniform { id_use_descriptor $0 uniform_descriptor { index: $1 "
      "binding: $2 } fresh_id_for_access_chain: %pointer fresh_id_for_load: %loaded }",
      use, index, binding);
}

TEST(ReplaceConstantWithUniform, LoadsThroughTheLastPointerType) {
  Fixture shader = Known();
  EXPECT_THAT(shader.Apply(Load("@%sum:1")), Changes(R"(
        %in_use = OpAccessChain %uniform_uint %uniforms %uint_0
      - %sum = OpIAdd %uint %uint_1 %uint_2
      + %pointer = OpAccessChain %last_pointer %uniforms %int_0
      + %loaded = OpLoad %uint %pointer
      + %sum = OpIAdd %uint %uint_1 %loaded)"));
  EXPECT_TRUE(shader.AreSynonyms("%loaded", "%uint_2"));
}

TEST(ReplaceConstantWithUniform, NeedsAnExactFactAboutAUniformInUse) {
  EXPECT_THAT(Fixture(kShader).Check(Load("@%sum:1")), IsUnproven("not known to hold"));
  EXPECT_THAT(Known().Check(Load("@%sum:0")), IsUnproven("not known to hold"));
  EXPECT_THAT(Known().Check(Load("@%sum:1", 1)), IsUnproven("relaxed precision"));
  ShaderText unused = kShader;
  unused.body = "OpStore %out %uint_2";
  EXPECT_THAT(Known(unused).Check(Load("@OpStore:1")), IsUnproven("did not use before"));
}

TEST(ReplaceConstantWithUniform, ChecksTheUseAndTheUniform) {
  Fixture shader = Known();
  EXPECT_THAT(shader.Check(Load("@%out:1")), IsInapplicable("cannot be replaced"));
  EXPECT_THAT(shader.Check(Load("@OpStore:1")), IsInapplicable("not a constant"));
  EXPECT_THAT(shader.Check(Load("@%signed:0")), IsInapplicable("another type"));
  EXPECT_THAT(shader.Check(Load("@%sum:1", 2)), IsInapplicable("uniform is missing"));
  EXPECT_THAT(shader.Check(Load("@%sum:1", 0, 5)), IsInapplicable("uniform is missing"));
}

}  // namespace
}  // namespace morph
