#include <string>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::string Unroll() {
  return absl::StrCat("unroll_loop { header_id: %loop ", CopiesOfSummingLoop(), "}");
}

TEST(UnrollLoop, ChainsTheTwoHalves) {
  Fixture shader({.body = SummingLoop()});
  shader.Apply(Unroll());
  for (const char* line :
       {"OpLoopMerge %done %latch_2 None", "%sum_2 = OpPhi %uint %larger %latch\n",
        "%sum = OpPhi %uint %uint_1 %entry %larger_2 %latch_2",
        "%total = OpPhi %uint %sum %loop %sum_2 %loop_2"}) {
    EXPECT_THAT(shader.Text(), testing::HasSubstr(line));
  }
}

TEST(UnrollLoop, ForgetsThatAValueInTheLoopEqualsOneAfterIt) {
  Fixture shader({.body = SummingLoop()});
  shader.GivenSynonyms("%sum", "%total").Apply(Unroll());
  EXPECT_FALSE(shader.AreSynonyms("%sum", "%total"));
}

TEST(UnrollLoop, TakesALoopOfOneBlock) {
  Fixture shader({.body = R"(OpBranch %loop
                             %loop = OpLabel
                             %i = OpPhi %uint %uint_0 %entry %next %loop
                             %next = OpIAdd %uint %i %uint_1
                             OpStore %out %next
                             %more = OpULessThan %bool %i %x
                             OpLoopMerge %done %loop None
                             OpBranchConditional %more %loop %done
                             %done = OpLabel)"});
  EXPECT_THAT(shader.Apply(Unroll()), testing::HasSubstr("+ OpLoopMerge %done %loop_2 None"));
}

}  // namespace
}  // namespace morph
