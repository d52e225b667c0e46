#include <string_view>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddBitInstructionSynonyms, RepeatsAnOperationOnceAndUsesTheResult) {
  for (std::string_view body :
       {"%r = OpBitwiseXor %uint %x %y\nOpStore %out %r", "%r = OpNot %uint %x\nOpStore %out %r"}) {
    const PassRuns runs = RunPass("add_bit_instruction_synonyms", Fixture({.body = body}), 40);
    EXPECT_EQ(runs.Count("add_bit_instruction_synonym"), std::ssize(runs.variants));
    EXPECT_EQ(runs.Count("replace_id_with_synonym"), std::ssize(runs.variants));
  }
}

}  // namespace
}  // namespace morph
