#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ObfuscateConstants, NeedsNoFacts) {
  const PassRuns runs = RunPass("obfuscate_constants", Fixture({.body = R"(
      OpSelectionMerge %end None
      OpBranchConditional %false %dead %end
      %dead = OpLabel
      %sum = OpIAdd %uint %x %y
      OpBranch %end
      %end = OpLabel
      %phi = OpPhi %uint %x %entry %y %dead
      OpStore %out %phi)"}));
  EXPECT_GT(runs.Count("replace_boolean_constant_with_constant_binary"), 0);
  EXPECT_GT(runs.Count("equation_instruction"), 0);
  EXPECT_GT(runs.Count("replace_id_with_synonym"), 0);
}

TEST(ObfuscateConstants, BuildsAConstantFromAUniformThatDiffers) {
  Fixture shader({.annotations = R"(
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
      %uniform_uint = OpTypePointer Uniform %uint)",
                  .body = R"(
      %in_use = OpAccessChain %uniform_uint %uniforms %uint_0
      OpStore %out %uint_2)"});
  shader.Given(
      "constant_uniform_fact { constant_word: 7 "
      "uniform_buffer_element_descriptor { binding: 1 index: 0 } }");
  const PassRuns runs = RunPass("obfuscate_constants", shader);
  EXPECT_GT(runs.Count("replace_constant_with_uniform"), 0);
  for (const Context& variant : runs.variants) {
    const Inst store = variant.module().block(shader.id("%entry")).terminator().previous();
    EXPECT_TRUE(store.operand(at::OpStore::kObject).Is(Op::OpIAdd));
  }
}

}  // namespace
}  // namespace morph
