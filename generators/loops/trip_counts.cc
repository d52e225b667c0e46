// for (i = start; i cmp bound; i = i op step) log(i);
//
// With any type, step and comparison, for a compiler that works out how often a loop runs.

#include "generators/loops/loop.h"

namespace morph::generator::loops {
namespace {

bool GenerateWith(ProbeBuilder& b, Counter counter) {
  HereOrInFunction(b, [&] {
    Random& random = b.random();
    Log log(b);
    Loop loop(b, DrawPlan(b, counter, Body::kOneBlock, 0, random.Percent(15) ? 20 : 6));
    Parts parts;
    if (Draws(b, Oddity::kWorkBeforeTest, 25)) parts.first = [&] { log.Mark(); };
    // A loop that does next to nothing may be replaced by a formula.
    const bool logs = random.Percent(75);
    const Inst trips = !logs && random.Percent(70) ? b.Local(b.U32(0)) : b.none();
    parts.body = [&] {
      if (logs) log.Add(loop.Count());
      if (trips) b.Store(trips, With(b, Op::OpIAdd, b.Load(trips), 1));
    };
    loop.Emit(parts);
    if (trips) b.Observe(b.Load(trips));
    if (!logs || random.Percent(40)) log.Add(loop.Count());
    log.Observe();
  });
  return true;
}

const RegisterGenerator kSmall({
    .name = "trip_counts",
    .summary = "Loops with any counter, step and comparison.",
    .family = "loops",
    .weight = 6,
    .generate = [](ProbeBuilder& b) { return GenerateWith(b, Counter::kAny); },
});

const RegisterGenerator kExtreme({
    .name = "extreme_trip_counts",
    .summary = "Loops whose counters reach the end of their range, or wrap.",
    .family = "loops",
    .weight = 3,
    .generate = [](ProbeBuilder& b) { return GenerateWith(b, Counter::kExtreme); },
});

}  // namespace
}  // namespace morph::generator::loops
