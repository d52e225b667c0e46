#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

using testing::HasSubstr;

std::string Merge(std::string_view block) {
  return absl::StrCat("merge_blocks { block_id: ", block, " }");
}

constexpr std::string_view kLine = R"(OpBranch %tail
                                      %tail = OpLabel
                                      %phi = OpPhi %uint %x %entry
                                      OpStore %out %phi)";

TEST(MergeBlocks, ReplacesPhisWithTheirValues) {
  EXPECT_THAT(Fixture({.body = kLine}).Apply(Merge("%tail")),
              Changes(R"(  %out = OpAccessChain %buffer_uint %buffer %uint_2
                         - OpBranch %tail
                         - %tail = OpLabel
                         - %phi = OpPhi %uint %x %entry
                         - OpStore %out %phi
                         + OpStore %out %x)"));
}

TEST(MergeBlocks, HandsOnTheRoleOfContinueTarget) {
  Fixture shader({.body = TwoTripLoop()});
  shader.Apply(Merge("%latch"));
  EXPECT_THAT(shader.Text(), HasSubstr("OpLoopMerge %done %body"));
  EXPECT_THAT(shader.Text(), HasSubstr("%entry %next %body"));
}

TEST(MergeBlocks, KeepsALoopMergeBeforeTheTerminator) {
  Fixture shader({.body = R"(OpBranch %loop
                             %loop = OpLabel
                             OpLoopMerge %done %latch None
                             OpBranch %latch
                             %latch = OpLabel
                             OpStore %out %x
                             OpBranchConditional %false %loop %done
                             %done = OpLabel)"});
  EXPECT_TRUE(shader.IsCertain(Merge("%latch")));
  shader.Apply(Merge("%latch"));
  EXPECT_THAT(shader.Text(), HasSubstr("OpStore %out %x\nOpLoopMerge %done %loop"));
}

TEST(MergeBlocks, KeepsDeadCodeDead) {
  Fixture shader({.body = IfElse({.no = "OpBranch %tail\n%tail = OpLabel", .condition = "%true"})});
  shader.GivenDead("%tail").Apply(Merge("%tail"));
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%no")));
}

TEST(MergeBlocks, NeedsOnePredecessorThatLeadsOnlyThere) {
  Fixture shader({.body = IfElse({})});
  for (std::string_view block : {"%absent", "%entry", "%join"}) {
    EXPECT_THAT(shader.Check(Merge(block)), IsInapplicable("exactly one predecessor"));
  }
  EXPECT_THAT(Fixture({.body = TwoTripLoop()}).Check(Merge("%body")),
              IsInapplicable("does not end in OpBranch"));
}

TEST(MergeBlocks, NeedsReachableBlocks) {
  EXPECT_THAT(Fixture({.body = "OpReturn\n%lost = OpLabel\nOpBranch %tail\n%tail = OpLabel"})
                  .Check(Merge("%tail")),
              IsInapplicable("unreachable"));
}

std::string OneTripLoop(std::string_view body) {
  return absl::Substitute(R"(OpBranch %loop
                             %loop = OpLabel
                             OpLoopMerge %done %latch None
                             OpBranch %body
                             %body = OpLabel
                             $0
                             OpBranch %done
                             %latch = OpLabel
                             OpBranch %loop
                             %done = OpLabel)",
                          body);
}

TEST(MergeBlocks, GivesABlockOnlyOneConstruct) {
  Fixture shader({.body = OneTripLoop(IfElse({}))});
  EXPECT_THAT(shader.Check(Merge("%done")), IsInapplicable("both are merge blocks"));
  EXPECT_THAT(shader.Check(Merge("%body")), IsInapplicable("cannot end a loop header"));
}

TEST(MergeBlocks, KeepsConvergentInstructionsInTheirConstruct) {
  EXPECT_TRUE(Fixture({.body = OneTripLoop("")}).IsCertain(Merge("%done")));
  EXPECT_THAT(Fixture({.body = OneTripLoop("OpControlBarrier %uint_2 %uint_2 %uint_0")})
                  .Check(Merge("%done")),
              IsUnproven("reconverge"));
}

TEST(MergeBlocks, NeedsPhisThatTheirValuesCanReplace) {
  EXPECT_THAT(Fixture({.annotations = "OpDecorate %phi RelaxedPrecision", .body = kLine})
                  .Check(Merge("%tail")),
              IsUnproven("decorations would move"));
  EXPECT_THAT(Fixture({.body = kLine}).GivenIrrelevant("%x").Check(Merge("%tail")),
              IsUnproven("each become irrelevant"));
}

}  // namespace
}  // namespace morph
