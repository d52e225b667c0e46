// while (a) { switch (x) { case 1: if (b) continue; break; case 2: goto done; } c(); } done:
//
// A jump leaves several constructs at once, with or without a selection of its own.

#include <string_view>

#include "generator/generator.h"
#include "generators/control_flow/graph_probe.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  constexpr std::string_view kNests[] = {"LI",  "LI",  "LII", "LX",  "LS",  "LS",  "LS",  "LSI",
                                         "LSI", "LSS", "LIS", "LLI", "LLS", "SLI", "LSL", "LSLS"};
  return WriteGraphProbe(b, {.shape = {.nest = b.random().Pick(kNests),
                                       .extras = "IXX",
                                       .jump_percent = 55,
                                       .return_percent = 8}});
}

const RegisterGenerator kGenerator({
    .name = "loop_exits",
    .summary = "Breaks and continues from constructs that are nested in a loop.",
    .family = "control_flow",
    .weight = 5,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
