#include <cstdint>
#include <set>

#include "generator/fixture.h"
#include "generator/program.h"

namespace morph::generator {
namespace {

TEST(Pairs, FeedEitherOperand) {
  const Sample sample("pairs");
  for (const uint32_t position : {0, 1}) {
    EXPECT_TRUE(sample.Has(
        [&](Inst inst) { return inst.Is(Op::OpISub) && inst.operand(position).Is(Op::OpIMul); }));
  }
}

TEST(Pairs, SeldomTryAnAimTwice) {
  const Generator* const pairs = Generator::Named("pairs");
  std::set<uint32_t> aims;
  size_t probes = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Program program({.seed = seed, .generators = {pairs}});
    probes += program.probes().size();
    for (const Probe& probe : program.probes()) aims.insert(probe.aim.value());
  }
  EXPECT_GT(aims.size(), probes * 95 / 100);
  EXPECT_LT(*aims.rbegin(), pairs->count_aims());
}

}  // namespace
}  // namespace morph::generator
