// Draws a counted loop, and simulates it on every row, so that it is known to end soon:
//
//   for (i = start; i cmp bound; i = i op step)

#ifndef GENERATORS_LOOPS_PLAN_H_
#define GENERATORS_LOOPS_PLAN_H_

#include <cstdint>
#include <vector>

#include "core/analysis/comparisons.h"
#include "generator/generator.h"

namespace morph::generator::loops {

// What a compiler may well fail on every time.
enum class Oddity {
  kExitOnTrue,
  kOtherSign,
  kOtherWidth,
  kNegativeStep,
  kLateTest,
  // In the header, negated, or for equality.
  kUnusualTest,
  // Whatever else keeps a simple analysis from counting a plain loop.
  kUnknownCount,
  kBodyInContinue,
  kWorkBeforeTest,
  kUnroll,
  kDecoration,
  kNoTrips,
  kGuardedOperation,
};

// True with that chance, except in the programs that go without the oddity, so that a crash which
// it sets off does not hide everything else.
bool Draws(ProbeBuilder& b, Oddity oddity, uint32_t percent);

enum class Counter {
  // 32 bits, small, and stepping by 1 to 3 towards its bound.
  kPlain,
  // Any type, operation and comparison, on small numbers.
  kAny,
  // An integer that runs up to an end of the signed or unsigned range, or across it.
  kExtreme,
};

// The most that the loop's body does.
enum class Body { kOneBlock, kBranches, kJumps };

enum class TestAt {
  kHeader,
  // In a block of its own, as from glslang.
  kAfterHeader,
  // Between two parts of the body.
  kMiddle,
  // Just before the continue block.
  kAfterBody,
  kBackEdge,
  // The whole loop is one block.
  kOnlyBlock,
};

enum class Tested { kCounter, kNext, kCounterPlusTwo };
enum class Source { kConstant, kHidden, kSpecialized };

// The loop on one row. All numbers are bits of the counter's type.
struct Run {
  uint64_t start = 0, step = 0, bound = 0;
  // The counter each time that the header runs.
  std::vector<uint64_t> values = {};
};

struct Plan {
  bool is_tested_first() const { return test_at < TestAt::kAfterBody; }
  // The counter, sign-extended, each time that the body runs.
  std::vector<int64_t> BodyValues(const Run& run) const;

  Counter counter;
  Body body;
  Type type;
  Op step_op = Op::OpIAdd;
  bool is_step_on_left = false;
  // The loop goes on while this holds of what is tested and the bound.
  const Comparison* stays = nullptr;
  Tested tested = Tested::kCounter;
  bool is_counter_on_right = false;
  bool exits_on_true = false;
  TestAt test_at = TestAt::kAfterHeader;
  Source start = Source::kConstant, step = Source::kConstant, bound = Source::kConstant;
  // One for each row. A specialized bound has its value in the first and its default in the second.
  std::vector<Run> runs = {};
};

// Where the bound is constant, the back edge is taken from `least` to `most` times.
Plan DrawPlan(ProbeBuilder& b, Counter counter, Body body, uint32_t least, uint32_t most);

}  // namespace morph::generator::loops

#endif  // GENERATORS_LOOPS_PLAN_H_
