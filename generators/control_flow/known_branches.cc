// if (a) { if (!a) b(); flag = true; }  if (flag) c();  switch (2) { case 2: if (d) break; e(); }
//
// A compiler that removes or threads such a branch must keep the jumps and phis of the live arm.

#include <string_view>

#include "generator/generator.h"
#include "generators/control_flow/graph_probe.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  constexpr std::string_view kNests[] = {"I",  "II",  "II",   "III", "IX",  "SI",  "SIX",
                                         "SS", "IS",  "LI",   "LI",  "LIX", "LIX", "LII",
                                         "LS", "LSX", "LSIX", "LLI", "ILI", "CI"};
  return WriteGraphProbe(b, {.shape = {.nest = b.random().Pick(kNests),
                                       .extras = "IIIXS",
                                       .most_extras = 3,
                                       .jump_percent = 40,
                                       .return_percent = 15},
                             .known_percent = 55});
}

const RegisterGenerator kGenerator({
    .name = "known_branches",
    .summary = "Branches on constants, on flags, and on what was tested before.",
    .family = "control_flow",
    .weight = 4,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
