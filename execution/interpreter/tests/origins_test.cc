#include <cstdint>
#include <map>
#include <string>

#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Pair;

constexpr char kClose[] = "bool close = (zero + 6.0) / 3.0 < 2.0;";

std::map<uint32_t, std::string> Causes(const std::string& body, const Compute& compute = {}) {
  return Interpreter({.explains = true}).Run(GlslCase(body, compute)).outputs.at(0).causes;
}

TEST(Origins, AreFollowedThroughVariablesCallsAndSharedMemory) {
  EXPECT_THAT(
      Causes("uint never; s = twice(zero << 32) + 1; o[0] = s; o[1] = s; o[2] = never + 1;",
             {.outputs = 3, .globals = "shared uint s; uint twice(uint x) { return x + x; }"}),
      ElementsAre(Pair(0, ContainsRegex("a shift by .* OpShiftLeftLogical")),
                  Pair(8, ContainsRegex("a read of \"never\" .* OpLoad"))));
}

TEST(Origins, OfWhatAFragileBranchOrIndexTouchesIsTheComparison) {
  for (const std::string body : {"uint a = 1; if (close) a = 2; o[0] = a;", "if (close) o[0] = 1;",
                                 "uint a[2] = {1, 2}; a[uint(close)] = 3; o[0] = a[1];"}) {
    EXPECT_THAT(Causes(kClose + body), ElementsAre(Pair(0, ContainsRegex("OpFOrdLessThan"))))
        << body;
  }
}

TEST(Origins, OfUndefinedBehaviourAreGivenUnasked) {
  EXPECT_THAT(RunGlsl("uint never; o[never + 1] = 1;"),
              ContainsRegex("decides an address.*comes from a read of \"never\""));
  EXPECT_THAT(Evaluate("OpUDiv %u32 %u32_1 %u32_undef"), ContainsRegex("comes from .* = OpUndef"));
}

TEST(Origins, GiveTheSourceLine) {
  const TestCase test_case =
      AssemblyCase("OpLine %file 12 0\n%r = OpExtInst %f32 %glsl Sqrt %f32_n1",
                   {.decorations = "%file = OpString \"light.comp\""});
  EXPECT_THAT(Interpreter({.explains = true}).Run(test_case).outputs.at(0).causes,
              ElementsAre(Pair(0, ContainsRegex("a negative operand, .*\\(light.comp:12\\)"))));
}

TEST(Outcome, SaysWhetherAFragileValueDecidedThePath) {
  const auto took = [](const std::string& body) {
    return Interpreter().Run(GlslCase(kClose + body, {.outputs = 2})).took_fragile_branch;
  };
  EXPECT_FALSE(took("o[0] = uint(close);"));
  EXPECT_TRUE(took("if (close) o[0] = 1;"));
  EXPECT_TRUE(took("o[uint(close)] = 1;"));
  EXPECT_TRUE(took("o[0] = 6 / uint(!close);"));
}

TEST(Outcome, HasTheFirstValueOfEachIdIfAsked) {
  const TestCase test_case = AssemblyCase(R"(OpBranch %next
                                             %next = OpLabel
                                             %900 = OpPhi %u32x2 %u32x2_1_2 %entry
                                             %901 = OpIAdd %u32x2 %900 %900
                                             %r = OpCopyObject %u32x2 %901)");
  const auto values = Interpreter({.record_values = true}).Run(test_case).values;
  EXPECT_THAT(values.at(900), ElementsAre(1, 2));
  EXPECT_THAT(values.at(901), ElementsAre(2, 4));
}

}  // namespace
}  // namespace morph
