#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Shader(int offset_count = 32) {
  std::string globals = "%int_1 = OpConstant %int 1\n";
  for (int i = 3; i < offset_count; ++i) {
    absl::StrAppend(&globals, "%uint_", i, " = OpConstant %uint ", i, "\n");
  }
  return Fixture({.globals = globals, .body = R"(%xor = OpBitwiseXor %uint %x %y
                                                 %not = OpNot %uint %xor
                                                 %mixed = OpBitwiseOr %uint %x %int_1
                                                 OpStore %out %not)"});
}

std::string Repeat(std::string_view id, int id_count) {
  std::string step = "add_bit_instruction_synonym { ";
  for (int i = 0; i < id_count; ++i) absl::StrAppend(&step, "fresh_ids: %n", i, " ");
  return absl::StrCat(step, "instruction_result_id: ", id, " }");
}

TEST(AddBitInstructionSynonym, RepeatsABinaryOperation) {
  Fixture shader = Shader();
  const std::string diff = shader.Apply(Repeat("%xor", 127));
  EXPECT_THAT(diff, testing::HasSubstr(Tidy(R"(+ %n3 = OpBitFieldUExtract %uint %x %uint_1 %uint_1
                                               + %n4 = OpBitFieldUExtract %uint %y %uint_1 %uint_1
                                               + %n5 = OpBitwiseXor %uint %n3 %n4)")));
  EXPECT_THAT(diff,
              testing::HasSubstr("%n126 = OpBitFieldInsert %uint %n125 %n95 %uint_31 %uint_1"));
  EXPECT_TRUE(shader.AreSynonyms("%n126", "%xor"));
  EXPECT_TRUE(shader.context().definedness().IsDefined(shader["%n126"]));
}

TEST(AddBitInstructionSynonym, RepeatsAUnaryOperation) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Apply(Repeat("%not", 95)), testing::HasSubstr("%n1 = OpNot %uint %n0"));
  EXPECT_TRUE(shader.AreSynonyms("%n94", "%not"));
}

TEST(AddBitInstructionSynonym, RecordsNothingOfAnIrrelevantOperand) {
  Fixture shader = Shader();
  shader.GivenIrrelevant("%y").Apply(Repeat("%xor", 127));
  EXPECT_FALSE(shader.AreSynonyms("%n126", "%xor"));
}

TEST(AddBitInstructionSynonym, ChecksTheInstructionAndWhatItNeeds) {
  EXPECT_THAT(Shader().Check(Repeat("%x", 127)), IsInapplicable("not a bitwise operation"));
  EXPECT_THAT(Shader().Check(Repeat("%not", 127)), IsInapplicable("number of fresh ids"));
  EXPECT_THAT(Shader().Check(Repeat("%mixed", 127)), IsInapplicable("differs in sign"));
  EXPECT_THAT(Shader(31).Check(Repeat("%xor", 127)), IsInapplicable("offset is missing"));
}

}  // namespace
}  // namespace morph
