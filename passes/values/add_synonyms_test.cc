
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddSynonyms, UsesEveryIdentity) {
  const PassRuns runs =
      RunPass("add_synonyms", Fixture({.globals = "%three = OpConstant %float 3"}), 60);
  for (Op opcode : {Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpBitwiseOr, Op::OpBitwiseXor,
                    Op::OpLogicalOr, Op::OpLogicalAnd, Op::OpFMul}) {
    EXPECT_THAT(runs.Added(opcode), testing::Not(testing::IsEmpty())) << spv::OpToString(opcode);
  }
}

}  // namespace
}  // namespace morph
