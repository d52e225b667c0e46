// uint f(...) { while (a) { switch (x) { case 1: if (b) return h; } } return g; }
//
// If every arm returns, the function ends in OpUnreachable.

#include <string_view>

#include "generator/generator.h"
#include "generators/control_flow/graph_probe.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  constexpr std::string_view kNests[] = {"I",  "II",  "S",   "SI",  "LI", "LI",
                                         "LS", "LLI", "LSI", "ILI", "SLI"};
  return WriteGraphProbe(b, {.shape = {.nest = b.random().Pick(kNests), .return_percent = 40},
                             .function_percent = 100});
}

const RegisterGenerator kGenerator({
    .name = "early_returns",
    .summary = "Functions that return from within nested constructs.",
    .family = "control_flow",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
