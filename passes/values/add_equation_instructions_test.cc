#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddEquationInstructions, UsesEveryOperationAndFindsSynonyms) {
  const PassRuns runs = RunPass("add_equation_instructions", Fixture({}));
  for (Op opcode : {Op::OpIAdd, Op::OpISub, Op::OpSNegate, Op::OpNot, Op::OpLogicalNot,
                    Op::OpBitcast, Op::OpConvertSToF, Op::OpConvertUToF}) {
    EXPECT_THAT(runs.Added(opcode), testing::Not(testing::IsEmpty())) << spv::OpToString(opcode);
  }
  const Id x = Fixture({}).id("%x");
  int with_synonyms = 0;
  for (const Context& variant : runs.variants) {
    with_synonyms += variant.facts().synonyms().ClassOf(variant.module().def(x)).size() > 1;
  }
  EXPECT_GT(with_synonyms, 0);
}

}  // namespace
}  // namespace morph
