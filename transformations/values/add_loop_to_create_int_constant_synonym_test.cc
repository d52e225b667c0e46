#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%int_0 = OpConstant %int 0
                                              %int_1 = OpConstant %int 1
                                              %int_3 = OpConstant %int 3
                                              %int_33 = OpConstant %int 33
                                              %uint_8 = OpConstant %uint 8
                                              %zeros = OpConstantNull %v2uint
                                              %ones = OpConstantComposite %v2uint %uint_1 %uint_1
                                              %twos = OpConstantComposite %v2uint %uint_2 %uint_2)",
                                .body = R"(OpBranch %next
                                           %next = OpLabel
                                           %phi = OpPhi %uint %x %entry
                                           OpStore %out %uint_2
                                           OpSelectionMerge %end None
                                           OpBranchConditional %false %dead %live
                                           %dead = OpLabel
                                           OpReturn
                                           %live = OpLabel
                                           OpBranch %end
                                           %end = OpLabel)"};

// The constant, the initial value, the step and the number of iterations.
struct Numbers {
  std::string_view constant = "%uint_2", initial = "%uint_8", step = "%uint_2", count = "%int_3";
};

std::string Loop(Numbers numbers, std::string_view block = "%next", std::string_view latch = "0") {
  return absl::Substitute(
      "add_loop_to_create_int_constant_synonym { constant_id: $0 initial_val_id: $1 "
      "step_val_id: $2 num_iterations_id: $3 block_after_loop_id: $4 additional_block_id: $5 "
      "syn_id: %syn loop_id: %loop ctr_id: %i temp_id: %temp eventual_syn_id: %less "
      "incremented_ctr_id: %j cond_id: %again }",
      numbers.constant, numbers.initial, numbers.step, numbers.count, block, latch);
}

TEST(AddLoopToCreateIntConstantSynonym, AddsALoopOfOneBlock) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Loop({})), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      - OpBranch %next
      + OpBranch %loop
      + %loop = OpLabel
      + %i = OpPhi %int %int_0 %entry %j %loop
      + %temp = OpPhi %uint %uint_8 %entry %less %loop
      + %less = OpISub %uint %temp %uint_2
      + %j = OpIAdd %int %i %int_1
      + %again = OpSLessThan %bool %j %int_3
      + OpLoopMerge %next %loop None
      + OpBranchConditional %again %loop %next
        %next = OpLabel
      - %phi = OpPhi %uint %x %entry
      + %syn = OpPhi %uint %less %loop
      + %phi = OpPhi %uint %x %loop)"));
  EXPECT_TRUE(shader.AreSynonyms("%syn", "%uint_2"));
}

TEST(AddLoopToCreateIntConstantSynonym, AddsALoopOfTwoBlocksOnVectors) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Loop({"%zeros", "%twos", "%ones", "%uint_2"}, "%next", "%latch")),
              testing::HasSubstr("+ OpLoopMerge %next %latch None"));
  EXPECT_TRUE(shader.AreSynonyms("%syn", "%zeros"));
}

TEST(AddLoopToCreateIntConstantSynonym, IsDeadBeforeADeadBlock) {
  Fixture shader(kShader);
  shader.GivenDead("%dead").Apply(Loop({}, "%dead", "%latch"));
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%loop")));
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%latch")));
  EXPECT_FALSE(shader.AreSynonyms("%syn", "%uint_2"));
}

TEST(AddLoopToCreateIntConstantSynonym, ChecksTheBlock) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Loop({}, "%x")), IsInapplicable("block is missing"));
  EXPECT_THAT(shader.Check(Loop({}, "%entry")), IsInapplicable("one predecessor"));
  EXPECT_THAT(shader.Check(Loop({}, "%end")), IsInapplicable("merge block"));
}

TEST(AddLoopToCreateIntConstantSynonym, ChecksTheNumbers) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Loop({.initial = "%x"})), IsInapplicable("constant is missing"));
  EXPECT_THAT(shader.Check(Loop({.step = "%ones"})), IsInapplicable("one shape"));
  EXPECT_THAT(shader.Check(Loop({.count = "%true"})), IsInapplicable("32-bit"));
  EXPECT_THAT(shader.Check(Loop({.count = "%int_0"})), IsUnproven("1 to 32 times"));
  EXPECT_THAT(shader.Check(Loop({.count = "%int_33"})), IsUnproven("1 to 32 times"));
  EXPECT_THAT(shader.Check(Loop({.count = "%int_1"})), IsUnproven("does not arrive"));
  EXPECT_THAT(shader.GivenIrrelevant("%int_3").Check(Loop({})), IsUnproven("irrelevant"));
  EXPECT_THAT(shader.GivenIrrelevant("%int_0").Check(Loop({})), IsInapplicable("counter's 0"));
}

}  // namespace
}  // namespace morph
