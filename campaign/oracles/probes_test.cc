#include "campaign/oracles/probes.h"

#include <cstdint>
#include <functional>
#include <set>
#include <vector>

#include "campaign/sources/programs.h"
#include "campaign/targets/fake_stage.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "reducer/listing.h"

namespace morph::campaign {
namespace {

using testing::ElementsAre;
using testing::Pair;

// Probe N writes x + 1000 + N, where x is 1 in only one row.
constexpr generator::Generator kSums = {
    .name = "sums", .summary = "", .family = "", .generate = [](generator::ProbeBuilder& b) {
      const Inst x = b.Hidden(b.Uint(), [](uint32_t row, uint32_t) { return row == 1; });
      b.Observe(b.Binary(Op::OpIAdd, x, b.U32(1000 + b.serial() % 4096)));
      return true;
    }};

// `fault` gets each probe's number and its sum, and says whether the compiler is still alive.
std::vector<std::pair<proto::Failure, generator::Selection>> Symptoms(
    uint64_t seed, const std::function<bool(uint64_t, NewInst&)>& fault) {
  const Test test = TestOfProgram({.seed = seed, .generators = {&kSums}, .size = 400});
  Target target = FakeTarget(Product::kModule, [&](const StageInput& input) {
    const Module module = Module::Parse(input.words).value();
    Listing listing = ListingOf(module);
    for (NewInst& inst : listing) {
      if (inst.opcode == Op::OpIAdd &&
          !fault(module.def(inst.operands[1].value).ConstantBits() - 1000, inst)) {
        return Crash();
      }
    }
    return StageOutput{.module = WordsOf(listing, input.words, 1)};
  });
  std::vector<std::pair<proto::Failure, generator::Selection>> found;
  const ProgramJudgement judgement = JudgeProgram(test, target, {}).value();
  found.reserve(judgement.symptoms.size());
  for (const SymptomOfProbes& one : judgement.symptoms) {
    found.emplace_back(one.symptom.verdict, one.probes);
  }
  return found;
}

TEST(JudgeProgram, GivesEachWrongProbeThoughOnlyOneInputShowsIt) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    const auto fault = [](uint64_t probe, NewInst& sum) {
      if (probe == 3) sum.opcode = Op::OpIMul;
      if (probe == 21) sum.opcode = Op::OpBitwiseXor;
      return true;
    };
    EXPECT_THAT(Symptoms(seed, fault), ElementsAre(Pair(proto::WRONG_RESULT, ElementsAre(3)),
                                                   Pair(proto::WRONG_RESULT, ElementsAre(21))));
  }
}

TEST(JudgeProgram, FindsAWrongProbeBehindACrash) {
  const auto fault = [](uint64_t probe, NewInst& sum) {
    if (probe == 21) sum.opcode = Op::OpIMul;
    return probe != 3;
  };
  EXPECT_THAT(Symptoms(0, fault), ElementsAre(Pair(proto::CRASH, testing::Contains(3)),
                                              Pair(proto::WRONG_RESULT, ElementsAre(21))));
}

TEST(JudgeProgram, FollowsUndefinedBehaviourDownToItsProbe) {
  const auto fault = [](uint64_t probe, NewInst& sum) {
    if (probe == 7) sum = {Op::OpUDiv, sum.type, sum.result, {sum.operands[1], sum.operands[0]}};
    return true;
  };
  EXPECT_THAT(Symptoms(0, fault), ElementsAre(Pair(proto::WRONG_RESULT, ElementsAre(7))));
}

}  // namespace
}  // namespace morph::campaign
