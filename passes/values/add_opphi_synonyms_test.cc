#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddOpPhiSynonyms, MixesEqualValues) {
  Fixture shader({.body = R"(
      %less = OpULessThan %bool %x %y
      OpSelectionMerge %end None
      OpBranchConditional %less %then %else
      %then = OpLabel
      %copy = OpCopyObject %uint %x
      OpBranch %end
      %else = OpLabel
      OpBranch %end
      %end = OpLabel
      OpStore %out %x)"});
  const PassRuns runs = RunPass("add_opphi_synonyms", shader.GivenSynonyms("%copy", "%x"));
  int mixed = 0;
  for (Inst phi : runs.Added(Op::OpPhi))
    mixed += phi.word_count() == 4 && phi.word(0) != phi.word(2);
  EXPECT_GT(mixed, 0);
}

}  // namespace
}  // namespace morph
