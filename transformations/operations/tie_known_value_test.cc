#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Shader(std::string_view annotations = "") {
  return Fixture({.annotations = annotations,
                  .globals = R"(%one = OpConstant %float 1
                                %infinity = OpConstant %float 0x1p+128
                                %three = OpConstant %float 3)",
                  .body = R"(%two = OpIAdd %uint %uint_1 %uint_1
                             %zero = OpBitwiseXor %uint %two %uint_2
                             %right = OpIEqual %bool %two %uint_2
                             %wrong = OpINotEqual %bool %two %uint_2
                             %less = OpULessThan %bool %x %y
                             %f = OpConvertUToF %float %x
                             %g = OpFNegate %float %f
                             %r = OpSelect %uint %less %x %y
                             OpStore %out %r)"});
}

std::string Tie(std::string_view use, Op opcode, std::string_view known,
                std::string_view other = "0") {
  return absl::Substitute(
      "tie_known_value { use $0 opcode: $1 known_id: $2 other_id: $3 fresh_id: %new }", use,
      static_cast<int>(opcode), known, other);
}

TEST(TieKnownValue, MixesInAnIdentity) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Apply(Tie("@OpStore:1", Op::OpBitwiseXor, "%zero")),
              testing::AllOf(testing::HasSubstr("+ %new = OpBitwiseXor %uint %r %zero"),
                             testing::HasSubstr("+ OpStore %out %new")));
  EXPECT_TRUE(shader.AreSynonyms("%new", "%r"));
  EXPECT_THAT(Shader().Apply(Tie("@%r:0", Op::OpLogicalEqual, "%right")),
              testing::HasSubstr("%new = OpLogicalEqual %bool %less %right"));
}

TEST(TieKnownValue, SelectsTheOperandEitherWay) {
  EXPECT_THAT(Shader().Apply(Tie("@OpStore:1", Op::OpSelect, "%right", "%uint_2")),
              testing::HasSubstr("%new = OpSelect %uint %right %r %uint_2"));
  EXPECT_THAT(Shader().Apply(Tie("@%g:0", Op::OpSelect, "%wrong", "%three")),
              testing::HasSubstr("%new = OpSelect %float %wrong %three %f"));
}

TEST(TieKnownValue, NeedsAValueThatChangesNothing) {
  for (const std::string& step :
       {Tie("@OpStore:1", Op::OpIAdd, "%two"), Tie("@OpStore:1", Op::OpIAdd, "%y"),
        Tie("@%r:0", Op::OpLogicalNotEqual, "%right"), Tie("@%r:0", Op::OpLogicalEqual, "%wrong"),
        Tie("@OpStore:1", Op::OpSelect, "%less", "%uint_2")}) {
    EXPECT_THAT(Shader().Check(step), IsUnproven("not known")) << step;
  }
}

TEST(TieKnownValue, SelectsOnlyOverAHarmlessConstant) {
  EXPECT_THAT(Shader().Check(Tie("@%g:0", Op::OpSelect, "%right", "%one")), IsUnproven("1, -1"));
  EXPECT_THAT(Shader().Check(Tie("@%g:0", Op::OpSelect, "%right", "%infinity")),
              IsUnproven("special"));
  EXPECT_THAT(Shader().Check(Tie("@OpStore:1", Op::OpSelect, "%right", "%y")),
              IsInapplicable("not a constant"));
}

TEST(TieKnownValue, NeedsAnOperandThatItCanKeep) {
  const std::string step = Tie("@OpStore:1", Op::OpIAdd, "%zero");
  EXPECT_THAT(Shader().GivenIrrelevant("%r").Check(step), IsUnproven("irrelevant"));
  EXPECT_THAT(Shader("OpDecorate %r RelaxedPrecision").Check(step), IsUnproven("decorated"));
}

TEST(TieKnownValue, NeedsASuitableOpcodeAndAnAvailableValue) {
  EXPECT_THAT(Shader().Check(Tie("@OpStore:1", Op::OpIMul, "%zero")), IsInapplicable("suit"));
  EXPECT_THAT(Shader().Check(Tie("@%g:0", Op::OpIAdd, "%zero")), IsInapplicable("suit"));
  EXPECT_THAT(Shader().Check(Tie("@%two:0", Op::OpIAdd, "%zero")), IsInapplicable("not available"));
}

}  // namespace
}  // namespace morph
