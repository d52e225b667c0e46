// Lockstep must not show. A run that explains itself takes one invocation after another, and so
// says what the outcome has to be.

#include <string>
#include <string_view>

#include "execution/interpreter/tests/harness.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// More than one wave, and the last is not full.
const Compute kMany = {.outputs = 160, .invocations = 70, .workgroups = 2};

std::string RunBothWays(std::string_view body, const Compute& compute = kMany,
                        InterpreterOptions options = {}) {
  const TestCase test_case = GlslCase(body, compute);
  const Outcome in_lockstep = Interpreter(options).Run(test_case);
  options.explains = true;
  const Outcome in_turn = Interpreter(options).Run(test_case);
  EXPECT_EQ(Spell(in_lockstep, kUints), Spell(in_turn, kUints));
  EXPECT_EQ(in_lockstep.steps, in_turn.steps);
  EXPECT_EQ(in_lockstep.invocations, in_turn.invocations);
  EXPECT_EQ(in_lockstep.took_fragile_branch, in_turn.took_fragile_branch);
  return Spell(in_lockstep, kUints);
}

TEST(Lockstep, DivergentLoopsCallsAndReturns) {
  Compute compute = kMany;
  compute.globals = R"(
      uint next(uint n) { if (n % 2 == 0) return n / 2; return 3 * n + 1; }
      uint twice(uint n) { return next(next(n)); })";
  EXPECT_THAT(RunBothWays(R"(
      uint steps = 0;
      for (uint n = id + 1; n > 2; ++steps) {
        switch (n % 3) { case 0: n = next(n); continue; case 1: n = twice(n); }
        if (n > 2) n = next(n);
        if (steps == 20) return;
      }
      o[id] = steps;)",
                          compute),
              StartsWith("0 0 4 1 "));
}

TEST(Lockstep, EqualOperandsGiveEqualFloatsAndOthersDoNot) {
  EXPECT_THAT(RunBothWays("o[id] = uint(float(id / 3) * 2.0 + 0.5);"), StartsWith("0 0 0 2 2 2 4"));
}

TEST(Lockstep, AtomicsKeepTheOrderOfInvocations) {
  // In lockstep the first invocation, which loops longest, would come last.
  EXPECT_THAT(RunBothWays(R"(
      uint n = 0;
      for (uint i = id; i < 140; ++i) n += i;
      o[1 + id] = atomicExchange(o[0], id + 1 + n * zero);)"),
              StartsWith("140? 0? 1? 2?"));
}

TEST(Lockstep, BarriersOrderSharedMemory) {
  Compute compute = kMany;
  compute.globals = "shared uint s[70];";
  EXPECT_THAT(RunBothWays("s[lane] = id; barrier(); o[id] = s[69 - lane];", compute),
              StartsWith("69 68 67"));
}

TEST(Lockstep, TheFirstInvocationsFaultIsReported) {
  EXPECT_THAT(RunBothWays("if (id == 5) o[0] = 1 / zero; o[id + 1000] = 1;"),
              IsUndefinedBehaviour("invocation (0, 0, 0)"));
}

TEST(Lockstep, EqualWritesDoNotHideARace) {
  // Invocation 1 writes and reads before invocation 0 writes, if both run in lockstep.
  EXPECT_THAT(RunBothWays("if (id == 1) { o[0] = 7; o[1] = o[0]; } if (id == 0) o[0] = 7;"),
              IsUndefinedBehaviour("data race"));
}

TEST(Lockstep, AnUndefinedWriteEqualsNoOther) {
  EXPECT_THAT(RunBothWays("uint never_set; o[0] = id == 1 ? never_set : 0;"),
              IsUndefinedBehaviour("data race"));
  EXPECT_THAT(RunBothWays("uint never_set; o[0] = id == 0 ? never_set : 0;"),
              IsUndefinedBehaviour("data race"));
}

TEST(Lockstep, AFragileStoreDoubtsWhatLaterInvocationsRead) {
  Compute compute = kMany;
  compute.globals = "shared uint s[70];";
  EXPECT_THAT(RunBothWays(R"(
      s[lane] = 1;
      o[id] = s[lane];
      if (sqrt(float(zero + 4)) > 2.0) s[lane] = 2;)",
                          compute),
              StartsWith("1 1? 1?"));
}

TEST(Lockstep, RegistersForAWaveDoNotExhaustTheMemory) {
  EXPECT_THAT(RunBothWays("uint a[500]; a[id] = id; o[id] = a[id];", kMany, {.max_memory = 50'000}),
              StartsWith("0 1 2"));
}

TEST(Lockstep, StepsRunOutAtTheSamePlace) {
  EXPECT_THAT(RunBothWays("while (id != 0 && zero == 0) {}", kMany, {.max_steps = 10'000}),
              HasSubstr("invocation (1, 0, 0)"));
}

}  // namespace
}  // namespace morph
