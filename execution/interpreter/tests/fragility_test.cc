// What becomes fragile after a close decision, or when the order of invocations matters, and what
// stays certain.

#include <string>

#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

// It is false for us, and may be true for a driver.
constexpr std::string_view kClose = "bool close = (zero + 6.0) / 3.0 < 2.0;";

std::string AfterCloseCall(const std::string& body, const Compute& compute) {
  return RunGlsl(std::string(kClose) + body, compute);
}

TEST(FragileBranch, TouchesWhatEitherSideWritesAndNothingElse) {
  EXPECT_EQ(AfterCloseCall(R"(
      uint a = 1, b = 2, c = 3;
      if (close) a = 10; else b = 20;
      o[0] = a; o[1] = b; o[2] = c;
      a = 4;
      o[3] = a;)",
                           {.outputs = 4}),
            "1? 20? 3 4");
}

TEST(FragileBranch, TouchesPhis) {
  EXPECT_EQ(Evaluate(R"(
      %q = OpFDiv %f32 %f32_6 %f32_3
      %close = OpFOrdLessThan %bool %q %f32_2
      OpSelectionMerge %merge None
      OpBranchConditional %close %then %merge
      %then = OpLabel
      OpBranch %merge
      %merge = OpLabel
      %p = OpPhi %u32 %u32_1 %then %u32_2 %entry
      %r = OpCompositeConstruct %u32x2 %p %u32_3)"),
            "2? 3");
}

TEST(FragileSelect, IsFragileWhateverBitsAnUndefinedChoiceHas) {
  EXPECT_EQ(Evaluate(R"(
      %q = OpFDiv %f32 %f32_6 %f32_3
      %close = OpFOrdLessThan %bool %q %f32_2
      %zero = OpSelect %u32 %close %u32_undef %u32_0
      %one = OpSelect %u32 %close %u32_undef %u32_1
      %same = OpSelect %u32 %close %u32_2 %u32_2
      %r = OpCompositeConstruct %u32x3 %zero %one %same)"),
            "0? 1? 2");
}

TEST(FragileBranch, TouchesAllThatALoopComputes) {
  EXPECT_EQ(AfterCloseCall(R"(
      uint n = 0, other = 5;
      while (true) { ++n; if (n == 2 && !close || n == 9) break; }
      o[0] = n; o[1] = other;)",
                           {.outputs = 2}),
            "2? 5");
}

TEST(FragileBranch, IsFollowedThroughCalls) {
  EXPECT_EQ(AfterCloseCall(R"(
      uint a = 1, b = 2;
      if (close) change(a, b);
      o[0] = a; o[1] = b; o[2] = global; o[3] = pick(close); o[4] = pick(true);)",
                           {.outputs = 5, .globals = R"(
      uint global = 3;
      void change(inout uint x, uint y) { x = y; global = y; }
      uint pick(bool which) { if (which) return 4; return 5; })"}),
            "1? 2 3? 5? 4");
}

TEST(FragileBranch, TouchesABufferThatItMayWrite) {
  EXPECT_EQ(AfterCloseCall("if (close) o[0] = 1;", {.outputs = 2}), "0? 0?");
  EXPECT_EQ(AfterCloseCall("if (close) return; o[0] = 1;", {}), "1?");
  EXPECT_EQ(AfterCloseCall("o[0] = 1; if (close) return;", {}), "1");
}

TEST(FragileAddress, TouchesTheWholeVariable) {
  EXPECT_EQ(AfterCloseCall(R"(
      uint a[2] = {1, 2}, b[2] = {3, 4};
      a[uint(close)] = 9;
      o[0] = a[1]; o[1] = b[uint(close)]; o[2] = b[1];)",
                           {.outputs = 3}),
            "2? 3? 4");
}

TEST(InexactFloat, KeepsItsToleranceThroughMemoryButNotThroughIntegerArithmetic) {
  EXPECT_EQ(RunGlsl(R"(
      s = floatBitsToUint(1.0 / (zero + 4.0));
      o[0] = uintBitsToFloat(s);
      o[1] = uintBitsToFloat(s & ~1u);)",
                    {.outputs = 2, .type = "float", .globals = "shared uint s;"}),
            "0.25~ 0.25?");
}

TEST(Atomics, ThatCommuteLeaveACertainValue) {
  EXPECT_EQ(RunGlsl("atomicAdd(o[0], id); atomicMax(o[1], id); atomicXor(o[2], 1 << id); "
                    "atomicExchange(o[3], 7);",
                    {.outputs = 4, .invocations = 2, .workgroups = 2}),
            "6 3 15 7");
}

TEST(Atomics, ThatDoNotCommuteLeaveAFragileOne) {
  EXPECT_EQ(RunGlsl("atomicAdd(o[0], 1); atomicMax(o[0], 5); atomicExchange(o[1], id); "
                    "atomicCompSwap(o[2], 0, id + 1);",
                    {.outputs = 4, .invocations = 2}),
            "6? 1? 1? 0");
}

TEST(Atomics, GiveFragileResultsToAllThatContendEvenTheFirst) {
  for (const Compute& pair :
       {Compute{.outputs = 3, .invocations = 2}, Compute{.outputs = 3, .workgroups = 2}}) {
    EXPECT_EQ(RunGlsl("o[id + 1] = atomicAdd(o[0], 1);", pair), "2 0? 1?");
    EXPECT_EQ(RunGlsl("atomicAdd(o[id], 3); o[id] = atomicAdd(o[id], 1) * 2;", pair), "6 6 0");
  }
}

TEST(Atomics, GiveCertainResultsAfterABarrier) {
  EXPECT_EQ(RunGlsl(R"(
      if (lane == 0) atomicStore(s, 10u, gl_ScopeWorkgroup, 0, 0);
      barrier();
      atomicAdd(s, lane + 1);
      barrier();
      o[id] = atomicLoad(s, gl_ScopeWorkgroup, 0, 0);)",
                    {.outputs = 4, .invocations = 2, .workgroups = 2, .globals = "shared uint s;"}),
            "13 13 13 13");
}

TEST(Atomics, ThatHandOutTicketsLeaveCertainWhatIsTheSameWhoeverDrawsWhich) {
  for (const Compute& four : {Compute{.outputs = 6, .invocations = 4},
                              Compute{.outputs = 6, .invocations = 2, .workgroups = 2}}) {
    EXPECT_EQ(RunGlsl("uint t = atomicAdd(o[0], 1); o[t + 1] = t + 10;", four), "4 10 11 12 13 0");
    EXPECT_EQ(RunGlsl("o[atomicAdd(o[0], 1) + 1] = id;", four), "4 0? 1? 2? 3? 0");
    EXPECT_EQ(
        RunGlsl("if (atomicCompSwap(o[0], 0, 9) == 0) { o[1] = 7; o[2] = uint(id == 3); }", four),
        "9 7 0? 0 0 0");
    // These are no tickets: which numbers are drawn depends on the order.
    EXPECT_EQ(RunGlsl("o[atomicAdd(o[0], id % 2) + 1] = 1;", four), "2? 1? 1? 0? 0? 0?");
    EXPECT_EQ(RunGlsl("o[id + 2] = atomicAdd(o[0], 1) - atomicAdd(o[1], 1);", four),
              "4 4 0? 0? 0? 0?");
  }
}

TEST(Subgroups, MayTakeAnyInvocationsAndNeedNotBeFull) {
  EXPECT_EQ(RunGlsl("o[id] = gl_SubgroupInvocationID;", {.outputs = 4, .invocations = 4}),
            "0? 1? 2? 3?");
  const Compute eights = {.invocations = 8,
                          .freedoms = {.smallest_subgroup = 8, .largest_subgroup = 8}};
  EXPECT_EQ(RunGlsl("o[0] = gl_SubgroupSize;", eights), "8");
  EXPECT_EQ(RunGlsl("o[0] = subgroupAdd(1);", eights), "8?");
  // SPIR-V 1.6 fills them, where a row is a whole number of them.
  TestCase full = GlslCase("o[0] = subgroupAdd(1);", eights);
  full.shaders[0].words[1] = 0x10600;
  EXPECT_EQ(Spell(Interpreter({.freedoms = eights.freedoms}).Run(full), kUints), "8");
}

TEST(Subgroups, MeetAgainOnlyAtAMergeBlockThatAllLeaveBy) {
  const Compute four = {.outputs = 4, .invocations = 4};
  EXPECT_EQ(RunGlsl("if (id == 3) return; o[id] = subgroupAdd(1);", four), "3? 3? 3? 0");
  EXPECT_EQ(
      RunGlsl("for (uint i = 0; i < 2; ++i) { o[id] = subgroupAdd(1); if (id == 0) continue; }",
              four),
      "4? 4? 4? 4?");
  EXPECT_EQ(
      RunGlsl("for (uint i = 0; i < 2; ++i) { o[id] = subgroupAdd(1); if (id == 0) {} }", four),
      "4 4 4 4");
  EXPECT_EQ(RunGlsl("for (uint i = 0; i < id; ++i) {} o[id] = subgroupAdd(1);", four), "4 4 4 4");
}

TEST(Subgroups, AResultIsFragileOnlyIfItDependsOnTheirSize) {
  EXPECT_EQ(RunGlsl(R"(
      uint sum = subgroupAdd(id);
      if (subgroupElect()) atomicAdd(o[0], sum);
      if (id == 0) { o[1] = sum; o[2] = gl_SubgroupSize; })",
                    {.outputs = 3, .invocations = 8}),
            "28 28? 32?");
}

TEST(Subgroups, HaveTheSizeThatIsAskedFor) {
  const auto run = [](uint32_t size) {
    const TestCase test_case = GlslCase("o[0] = gl_SubgroupSize;");
    return Spell(Interpreter({.subgroup_size = size}).Run(test_case), kUints);
  };
  EXPECT_EQ(run(8), "8?");
  EXPECT_THAT(run(12), IsUnsupported("subgroups of 12"));
}

TEST(Subgroups, FollowSizeControl) {
  using enum SubgroupControl::Required;
  const auto run = [](const SubgroupControl& control, const Freedoms& freedoms = {}) {
    TestCase test_case = GlslCase(
        "uint count = subgroupAdd(1u); if (id == 0) { o[0] = gl_SubgroupSize; o[1] = count; }",
        {.outputs = 2, .invocations = 16});
    test_case.shaders[0].subgroups = control;
    return Spell(Interpreter({.freedoms = freedoms}).Run(test_case), kUints);
  };
  EXPECT_EQ(run({.required = kNumber, .size = 8}), "8 8?");
  EXPECT_EQ(run({.is_full = true, .required = kNumber, .size = 8}), "8 8");
  EXPECT_EQ(run({.is_full = true}, Freedoms::OfOptimizer()), "16 16");
  const Freedoms device = {.smallest_subgroup = 8, .largest_subgroup = 16};
  EXPECT_EQ(run({.is_full = true, .required = kLeast}, device), "8 8");
  EXPECT_EQ(run({.is_full = true, .required = kMost}, device), "16 16");
  EXPECT_EQ(run({.is_full = true, .required = kMost}), "16? 16?");
  EXPECT_THAT(run({.required = kNumber, .size = 32}, device), IsUnsupported("subgroups of 32"));
  EXPECT_THAT(run({.is_full = true, .required = kNumber, .size = 32}), IsUnsupported("16 wide"));
}

TEST(Subgroups, ScansShufflesAndBallots) {
  const auto run = [](const std::string& expression) {
    return RunGlsl("o[id] = uint(" + expression + ");",
                   {.outputs = 4, .invocations = 4, .freedoms = Freedoms::OfOptimizer()});
  };
  EXPECT_EQ(run("subgroupInclusiveMul(id + 1)"), "1 2 6 24");
  EXPECT_EQ(run("subgroupExclusiveMin(5 - int(id))"), "2147483647 5 4 3");
  EXPECT_EQ(run("subgroupClusteredAdd(id, 2)"), "1 1 5 5");
  EXPECT_EQ(run("subgroupMax(id + 0.5) * 2"), "7 7 7 7");
  EXPECT_EQ(run("subgroupShuffleUp(id, 1)"), "_ 0 1 2");
  EXPECT_EQ(run("subgroupShuffleXor(id, 3)"), "3 2 1 0");
  EXPECT_EQ(run("subgroupQuadSwapVertical(id)"), "2 3 0 1");
  EXPECT_EQ(run("subgroupBroadcastFirst(id + 9)"), "9 9 9 9");
  EXPECT_EQ(run("subgroupBallot(id != 1).x"), "13 13 13 13");
  EXPECT_EQ(run("subgroupBallotExclusiveBitCount(subgroupBallot(id != 1))"), "0 1 1 2");
  EXPECT_EQ(run("subgroupBallotFindMSB(subgroupBallot(id < 3))"), "2 2 2 2");
  EXPECT_EQ(run("subgroupAny(id == 2) && !subgroupAllEqual(id)"), "1 1 1 1");
}

TEST(Subgroups, AreFragileUnderDivergenceAndMeetAgainAfterIt) {
  EXPECT_EQ(RunGlsl(R"(
      if (id < 2) o[id] = subgroupAdd(1);
      uint all = subgroupAdd(1);
      if (id >= 2) o[id] = all;)",
                    {.outputs = 4, .invocations = 4}),
            "2? 2? 4 4");
}

}  // namespace
}  // namespace morph
