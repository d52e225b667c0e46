#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "google/protobuf/text_format.h"
#include "proto/facts.pb.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = R"(OpDecorate %Params Block
                      OpMemberDecorate %Params 0 Offset 0
                      OpMemberDecorate %Params 1 Offset 8
                      OpDecorate %params DescriptorSet 0
                      OpDecorate %params Binding 1)",
                                .globals = R"(%Params = OpTypeStruct %float %v2uint
                  %ptr_Params = OpTypePointer Uniform %Params
                  %params = OpVariable %ptr_Params Uniform
                  %Pair = OpTypeStruct %v2uint %v2uint)",
                                .body = R"(%a = OpIAdd %uint %x %y
               %b = OpISub %uint %a %y
               %c = OpIAdd %uint %y %x
               %d = OpISub %uint %y %a
               %u = OpCompositeConstruct %v2uint %x %y
               %v = OpCompositeConstruct %v2uint %x %y
               %p = OpCompositeConstruct %Pair %u %u
               %q = OpCompositeConstruct %Pair %v %u)"};

std::string Equation(std::string_view lhs, Op opcode, std::string_view rhs) {
  return absl::Substitute("id_equation_fact { lhs_id: $0 opcode: $1 rhs_id: [$2] }", lhs,
                          static_cast<int>(opcode), rhs);
}

std::string Uniform(int binding, std::string_view indices, std::string_view words) {
  return absl::Substitute(
      "constant_uniform_fact { uniform_buffer_element_descriptor { binding: $0 index: [$1] } "
      "constant_word: [$2] }",
      binding, indices, words);
}

std::string Misfit(Fixture& shader, const std::string& text) {
  proto::Fact fact;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &fact));
  return std::string(shader.context().facts().Add(shader.context().module(), fact).message());
}

TEST(Facts, EqualWholesHaveEqualParts) {
  Fixture shader(kShader);
  shader.GivenSynonyms("%p[0][1]", "%y").GivenSynonyms("%p", "%q");
  EXPECT_TRUE(shader.AreSynonyms("%q[0][1]", "%y"));
  EXPECT_TRUE(shader.AreSynonyms("%q[1][0]", "%p[1][0]"));
  EXPECT_FALSE(shader.AreSynonyms("%q[1][0]", "%p[1][1]"));
}

TEST(Facts, TheClosureClimbsEveryLevel) {
  Fixture shader(kShader);
  shader.GivenSynonyms("%p[0]", "%u").GivenSynonyms("%q[0]", "%v").GivenSynonyms("%p[1]", "%q[1]");
  shader.GivenSynonyms("%u[0]", "%v[0]").context().facts().synonyms().ComputeClosure();
  EXPECT_FALSE(shader.AreSynonyms("%p", "%q"));
  shader.GivenSynonyms("%u[1]", "%v[1]").context().facts().synonyms().ComputeClosure();
  EXPECT_TRUE(shader.AreSynonyms("%p", "%q"));
}

TEST(Facts, EquationsGiveSynonyms) {
  Fixture shader(kShader);
  shader.Given(Equation("%a", Op::OpIAdd, "%x, %y")).Given(Equation("%b", Op::OpISub, "%a, %y"));
  shader.Given(Equation("%c", Op::OpIAdd, "%y, %x")).Given(Equation("%d", Op::OpISub, "%y, %a"));
  EXPECT_TRUE(shader.AreSynonyms("%b", "%x"));
  EXPECT_TRUE(shader.AreSynonyms("%c", "%a"));
  EXPECT_FALSE(shader.AreSynonyms("%d", "%x"));
}

TEST(Facts, TheClosureCombinesEquationsGivenInAnyOrder) {
  Fixture shader(kShader);
  shader.Given(Equation("%b", Op::OpISub, "%a, %y")).Given(Equation("%a", Op::OpIAdd, "%x, %y"));
  shader.context().facts().synonyms().ComputeClosure();
  EXPECT_TRUE(shader.AreSynonyms("%b", "%x"));
}

TEST(Facts, DieWithTheirIdsButWhatFollowedStays) {
  Fixture shader(kShader);
  shader.GivenSynonyms("%a", "%d").GivenSynonyms("%d", "%c").GivenIrrelevant("%b");
  Editor editor = shader.context().Edit();
  for (std::string_view name : {"%b", "%d"}) {
    editor.Remove(shader[name]);
    editor.InsertBefore(shader["%u"],
                        {Op::OpNot, shader.id("%uint"), shader.id(name), {shader.id("%x")}});
  }
  EXPECT_FALSE(shader.facts().IsIrrelevant(shader["%b"]));
  EXPECT_FALSE(shader.AreSynonyms("%a", "%d"));
  EXPECT_TRUE(shader.AreSynonyms("%a", "%c"));
}

TEST(Facts, ValuesInADeadBlockAreIrrelevantButNotPointers) {
  Fixture shader(kShader);
  shader.GivenDead("%entry").Given("function_is_livesafe_fact { function_id: %main }");
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%a"]));
  EXPECT_FALSE(shader.facts().IsIrrelevant(shader["%out"]));
  EXPECT_TRUE(shader.facts().IsLivesafe(shader["%main"].function()));
}

TEST(Facts, AUniformIsFoundByItsBindingAndIndices) {
  Fixture shader(kShader);
  shader.Given(Uniform(1, "1, 0", "7"));
  ASSERT_THAT(shader.facts().uniforms(), testing::SizeIs(1));
  const KnownUniform& uniform = shader.facts().uniforms().front();
  EXPECT_EQ(uniform.variable, shader.id("%params"));
  EXPECT_EQ(uniform.type, shader.id("%uint"));
  EXPECT_THAT(uniform.words, testing::ElementsAre(7));
  EXPECT_THAT(Misfit(shader, Uniform(1, "1, 0", "8")), testing::HasSubstr("another value"));
}

TEST(Facts, ThoseThatDoNotFitSayWhy) {
  Fixture shader(kShader);
  EXPECT_EQ(Misfit(shader, Uniform(5, "0", "1")), "nothing is at set 0, binding 5");
  EXPECT_THAT(Misfit(shader, Uniform(0, "0", "1")), testing::HasSubstr("not a uniform buffer"));
  EXPECT_THAT(Misfit(shader, Uniform(1, "1", "1")), testing::HasSubstr("no number"));
  EXPECT_THAT(Misfit(shader, Uniform(1, "0", "1, 2")), testing::HasSubstr("32-bit"));
  EXPECT_EQ(Misfit(shader, "block_is_dead_fact { block_id: 999 }"), "%999 is not a block");
  EXPECT_THAT(Misfit(shader, "data_synonym_fact { data1 { object: 999 } }"),
              testing::HasSubstr("not values"));
  EXPECT_THAT(Misfit(shader, "id_equation_fact { lhs_id: 999 }"),
              testing::HasSubstr("no integer or logical"));
  EXPECT_THAT(Misfit(shader, ""), testing::HasSubstr("empty"));
}

}  // namespace
}  // namespace morph
