
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceIrrelevantIds, ReplacesTheDividendButNotTheDivisor) {
  Fixture shader(
      {.globals = "%any = OpConstant %uint 7", .body = "%quotient = OpUDiv %uint %any %any"});
  const PassRuns runs = RunPass("replace_irrelevant_ids", shader.GivenIrrelevant("%any"));
  for (const Context& variant : runs.variants) {
    const Inst quotient = variant.module().def(shader.id("%quotient"));
    EXPECT_NE(quotient.word(at::OpUDiv::kOperand1), shader.id("%any"));
    EXPECT_EQ(quotient.word(at::OpUDiv::kOperand2), shader.id("%any"));
  }
}

}  // namespace
}  // namespace morph
