// for (;; c ? d() : e()) { a(); if (b) break; }
//
// The test is in the header, in the body or on the back edge. A loop may be one block or never
// repeat, and its continue construct may hold other constructs and use values from the body.

#include <string_view>

#include "generator/generator.h"
#include "generators/control_flow/graph_probe.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  constexpr std::string_view kNests[] = {"L",  "L",  "L",  "LL", "IL",  "CI",
                                         "CI", "CB", "CS", "CL", "CII", "LCI"};
  return WriteGraphProbe(b, {.shape = {.nest = b.random().Pick(kNests), .extras = "IIXBL"},
                             .variables_percent = 40,
                             .values_percent = 50});
}

const RegisterGenerator kGenerator({
    .name = "loop_forms",
    .summary = "Loops of one block, do-while loops, and large continue constructs.",
    .family = "control_flow",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
