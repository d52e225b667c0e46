// uint a[4];
// for (i = 7, j = 3; i < n; i += 2, --j) log(a[j]);
//
// One counter ends the loop and another walks an array, to its very end or, under a guard, beyond
// it. Compilers guess a trip count from the length of such an array.

#include <algorithm>
#include <cstdint>

#include "generators/loops/loop.h"

namespace morph::generator::loops {
namespace {

void EmitWalk(ProbeBuilder& b) {
  Random& random = b.random();
  const Counter counter = random.Percent(70) ? Counter::kPlain : Counter::kAny;
  const Body body = random.Percent(30) ? Body::kJumps : Body::kBranches;
  const Plan plan = DrawPlan(b, counter, body, 2, 7);
  uint32_t most = 0;
  for (const Run& run : plan.runs) most = std::max<uint32_t>(most, plan.BodyValues(run).size());
  const uint32_t stride = random.Percent(75) ? 1 : 2, skipped = random.Percent(70) ? 0 : 1;
  const bool is_guarded = random.Percent(35), descends = random.Percent(30);
  const uint32_t visits = is_guarded ? random.Between(1, most) : most;
  const uint32_t length = skipped + (visits - 1) * stride + 1;

  const Type type = b.Array(b.Uint(), length), index_type = b.Integer(32, random.Coin());
  const Inst contents = DistinctConstants(b, type);
  const auto storage =
      random.Percent(30) ? spv::StorageClass::Private : spv::StorageClass::Function;
  const bool is_initialized = random.Coin(), writes = random.Percent(40);
  const Inst array = b.Variable(storage, type, is_initialized ? contents : b.none());
  if (!is_initialized) b.Store(array, contents);
  const Inst index = b.Local(b.Constant(index_type, descends ? length - 1 - skipped : skipped));

  Log log(b);
  Loop loop(b, plan);
  // A hidden bound that is the plan's own, to leave the array as the only hint.
  if (plan.bound == Source::kConstant && random.Percent(60)) {
    loop.Override(b.none(), b.Hidden(plan.type, [&](auto, auto) { return plan.runs[0].bound; }));
  }
  const auto visit = [&] {
    const Inst element = b.AccessChain(array, {b.Load(index)});
    log.Add(b.Load(element));
    if (writes) b.Store(element, log.Get());
  };
  const auto compare_index = [&](Op op) { return With(b, op, b.Load(index), length); };
  const auto emit_body = [&] {
    if (random.Percent(60)) log.Add(loop.Count());
    if (!is_guarded) return visit();
    if (body != Body::kJumps) return b.If(compare_index(Op::OpULessThan), visit);
    const Inst is_beyond = compare_index(Op::OpUGreaterThanEqual);
    random.Coin() ? loop.BreakIf(is_beyond) : loop.ContinueIf(is_beyond);
    visit();
  };
  const auto advance = [&] {
    b.Store(index, With(b, descends ? Op::OpISub : Op::OpIAdd, b.Load(index), stride));
  };
  loop.Emit({.body = emit_body, .last = advance});

  if (writes) {
    b.Repeat(b.U32(length), [&](Inst i) { log.Add(b.Load(b.AccessChain(array, {i}))); });
  }
  if (random.Coin()) log.Add(b.Load(index));
  log.Observe();
}

bool Generate(ProbeBuilder& b) {
  HereOrInFunction(b, [&] { EmitWalk(b); });
  return true;
}

const RegisterGenerator kGenerator({
    .name = "array_walks",
    .summary = "Loops in which a second counter walks an array to its end.",
    .family = "loops",
    .weight = 1,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::loops
