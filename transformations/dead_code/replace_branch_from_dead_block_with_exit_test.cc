#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%gives_uint = OpTypeFunction %uint",
                                .body = R"(
    OpSelectionMerge %end None
    OpBranchConditional %false %dead %end
    %dead = OpLabel
    %sum = OpIAdd %uint %x %y
    OpBranch %end
    %end = OpLabel
    %phi = OpPhi %uint %x %entry %y %dead
    OpStore %out %phi)",
                                .functions = R"(
    %f = OpFunction %uint None %gives_uint
    %start = OpLabel
    OpSelectionMerge %join None
    OpBranchConditional %false %early %late
    %early = OpLabel
    OpBranch %join
    %join = OpLabel
    OpBranch %loop
    %late = OpLabel
    OpBranch %join
    %loop = OpLabel
    OpLoopMerge %done %continue None
    OpBranch %continue
    %continue = OpLabel
    OpBranch %back
    %back = OpLabel
    OpBranchConditional %false %loop %done
    %done = OpLabel
    OpBranch %last
    %last = OpLabel
    OpReturnValue %uint_0
    OpFunctionEnd)"};

std::string Exit(std::string_view block, Op opcode, std::string_view value = "0") {
  return absl::Substitute(
      "replace_branch_from_dead_block_with_exit { block_id: $0 opcode: $1 return_value_id: $2 }",
      block, static_cast<int>(opcode), value);
}

TEST(ReplaceBranchFromDeadBlockWithExit, ReturnsAndTrimsThePhis) {
  EXPECT_THAT(Fixture(kShader).GivenDead("%dead").Apply(Exit("%dead", Op::OpReturn)), Changes(R"(
        %sum = OpIAdd %uint %x %y
      - OpBranch %end
      + OpReturn
        %end = OpLabel
      - %phi = OpPhi %uint %x %entry %y %dead
      + %phi = OpPhi %uint %x %entry)"));
}

TEST(ReplaceBranchFromDeadBlockWithExit, DiscardsOnlyInAFragmentShader) {
  EXPECT_THAT(Fixture(kShader).Check(Exit("%dead", Op::OpKill)), IsInapplicable("only a fragment"));
  EXPECT_THAT(Fixture(kShader).GivenDead("%late").Check(Exit("%late", Op::OpKill)),
              IsUnproven("only a fragment"));
  ShaderText fragment = kShader;
  fragment.is_fragment = true;
  Fixture shader(fragment);
  shader.GivenDead("%dead");
  EXPECT_THAT(shader.Check(Exit("%dead", Op::OpTerminateInvocation)), IsInapplicable("lacks that"));
  EXPECT_THAT(shader.Apply(Exit("%dead", Op::OpKill)), testing::HasSubstr("+ OpKill"));
}

TEST(ReplaceBranchFromDeadBlockWithExit, ReturnsWhatTheFunctionDoes) {
  Fixture shader(kShader);
  shader.GivenDead("%late");
  EXPECT_THAT(shader.Check(Exit("%late", Op::OpReturn)), IsInapplicable("returns a value"));
  EXPECT_THAT(shader.Check(Exit("%late", Op::OpReturnValue, "%true")),
              IsInapplicable("another type"));
  EXPECT_THAT(shader.Check(Exit("%late", Op::OpReturnValue, "%x")),
              IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Exit("%late", Op::OpNop)), IsInapplicable("does not leave"));
  EXPECT_TRUE(shader.IsCertain(Exit("%late", Op::OpReturnValue, "%uint_1")));
}

TEST(ReplaceBranchFromDeadBlockWithExit, KeepsTheStructure) {
  Fixture shader(kShader);
  const auto check = [&](std::string_view block) {
    return shader.Check(Exit(block, Op::OpUnreachable));
  };
  EXPECT_THAT(check("%start"), IsInapplicable("ends otherwise"));
  EXPECT_THAT(check("%loop"), IsInapplicable("loop header"));
  EXPECT_THAT(check("%continue"), IsInapplicable("continue construct"));
  EXPECT_THAT(check("%done"), IsInapplicable("no other predecessor"));
  EXPECT_THAT(check("%early"), IsInapplicable("before its dominator"));
  EXPECT_THAT(check("%dead"), IsUnproven("not known to be dead"));
  EXPECT_FALSE(shader.GivenDead("%join").IsCertain(Exit("%join", Op::OpUnreachable)));
}

}  // namespace
}  // namespace morph
