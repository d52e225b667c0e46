// Ifs, switches and loops in any arrangement, with every kind of exit, and the blocks in any valid
// order. The input forces the path, and a hash records it.

#include <string_view>

#include "generator/generator.h"
#include "generators/control_flow/graph_probe.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  constexpr std::string_view kNests[] = {"I",  "II", "III", "IS", "IL",  "SI", "SL",
                                         "LI", "LL", "LS",  "CI", "ILI", "LIL"};
  return WriteGraphProbe(
      b, {.shape = {.nest = b.random().Pick(kNests), .most_extras = 5, .return_percent = 10}});
}

const RegisterGenerator kGenerator({
    .name = "graphs",
    .summary = "Any structured graph, with its path logged.",
    .family = "control_flow",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
