// %a = OpPhi %b %latch %1 %entry
// %b = OpPhi %x %entry %a %latch
//
// Each operand is a constant or any value that is available on its edge, and they come in any
// order. A phi may have one predecessor, and may be read only after its loop.

#include <string_view>

#include "generator/generator.h"
#include "generators/control_flow/graph_probe.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  constexpr std::string_view kNests[] = {"I",  "II", "S",  "S",  "L",  "L", "L",
                                         "LI", "LI", "LX", "LS", "LL", "CI"};
  return WriteGraphProbe(
      b, {.shape = {.nest = b.random().Pick(kNests), .extras = "IXB", .most_extras = 1},
          .variables_percent = 10,
          .values_percent = 100,
          .phis_percent = 100});
}

const RegisterGenerator kGenerator({
    .name = "phis",
    .summary = "Phis that differ on every edge and feed each other.",
    .family = "control_flow",
    .weight = 4,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
