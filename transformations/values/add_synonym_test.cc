#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = "OpDecorate %relaxed RelaxedPrecision",
                                .globals = R"(%float_0 = OpConstant %float 0
                  %float_3 = OpConstant %float 3
                  %minus_0 = OpConstant %float -0.0
                  %zeros = OpConstantComposite %v2uint %uint_0 %uint_0
                  %undefined = OpUndef %uint)",
                                .variables = "%local = OpVariable %ptr_uint Function",
                                .body = R"(%relaxed = OpIAdd %uint %x %y
               %f = OpConvertUToF %float %x
               %v = OpCompositeConstruct %v2uint %x %y
               %less = OpULessThan %bool %x %y)"};

std::string Synonym(std::string_view value, std::string_view kind,
                    std::string_view before = "@OpReturn") {
  return absl::Substitute(
      "add_synonym { synonym_fresh_id: %new result_id: $0 synonym_type: $1 insert_before $2 }",
      value, kind, before);
}

TEST(AddSynonym, HasAnIdentityForEachKind) {
  const std::string_view cases[][3] = {
      {"%x", "COPY_OBJECT", "OpCopyObject %uint %x"},
      {"%x", "ADD_ZERO", "OpIAdd %uint %x %uint_0"},
      {"%v", "SUB_ZERO", "OpISub %v2uint %v %zeros"},
      {"%x", "MUL_ONE", "OpIMul %uint %x %uint_1"},
      {"%x", "BITWISE_OR", "OpBitwiseOr %uint %x %uint_0"},
      {"%x", "BITWISE_XOR", "OpBitwiseXor %uint %x %uint_0"},
      {"%less", "LOGICAL_OR", "OpLogicalOr %bool %less %false"},
      {"%less", "LOGICAL_AND", "OpLogicalAnd %bool %less %true"},
      {"%float_3", "ADD_ZERO", "OpFAdd %float %float_3 %float_0"},
  };
  for (const auto& [value, kind, instruction] : cases) {
    Fixture shader(kShader);
    EXPECT_THAT(shader.Apply(Synonym(value, kind)),
                testing::EndsWith(absl::StrCat("+ %new = ", instruction, "\n")));
    EXPECT_TRUE(shader.AreSynonyms("%new", value));
  }
}

TEST(AddSynonym, TrustsFloatArithmeticOnlyOnNormalConstants) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Synonym("%minus_0", "ADD_ZERO")), IsUnproven("float arithmetic"));
  shader.ApplyUnproven(Synonym("%f", "ADD_ZERO"));
  // Recorded all the same, so that the fault is named once.
  EXPECT_TRUE(shader.AreSynonyms("%new", "%f"));
}

TEST(AddSynonym, IsUnprovenOfDecoratedAndUndefinedValues) {
  EXPECT_THAT(Fixture(kShader).Check(Synonym("%relaxed", "COPY_OBJECT")),
              IsUnproven("cannot have synonyms"));
  EXPECT_THAT(Fixture(kShader).Check(Synonym("%undefined", "COPY_OBJECT")),
              IsUnproven("cannot have synonyms"));
}

TEST(AddSynonym, RecordsNothingOfAnIrrelevantValue) {
  Fixture shader(kShader);
  shader.GivenIrrelevant("%y").Apply(Synonym("%y", "COPY_OBJECT"));
  EXPECT_FALSE(shader.AreSynonyms("%new", "%y"));
}

TEST(AddSynonym, KeepsAPointeeIrrelevant) {
  Fixture shader(kShader);
  shader.GivenIrrelevantPointee("%local").Apply(Synonym("%local", "COPY_OBJECT"));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%new"]));
}

TEST(AddSynonym, NeedsAnAvailableValueAndARelevantConstant) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Synonym("%uint", "COPY_OBJECT")), IsInapplicable("value is missing"));
  EXPECT_THAT(shader.Check(Synonym("%v", "COPY_OBJECT", "@%f")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Synonym("%less", "ADD_ZERO")), IsInapplicable("does not suit"));
  EXPECT_THAT(shader.GivenIrrelevant("%uint_1").Check(Synonym("%x", "MUL_ONE")),
              IsInapplicable("constant operand is missing"));
}

}  // namespace
}  // namespace morph
