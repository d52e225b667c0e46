// switch (x) { case -1: a(); default: b(); case 0x100000000: case 7: c(); break; case 8: d(); }
//
// The selector has any width, and often just misses a literal. The default is anywhere in the
// chain, shares a case, or is the merge block.

#include <string_view>

#include "generator/generator.h"
#include "generators/control_flow/graph_probe.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  constexpr std::string_view kNests[] = {"S", "S", "S", "S", "S", "SI", "SI", "SS", "IS", "LS"};
  return WriteGraphProbe(b, {.shape = {.nest = b.random().Pick(kNests),
                                       .extras = "IXXB",
                                       .most_extras = 1,
                                       .most_cases = 5,
                                       .return_percent = 10},
                             .function_percent = 30});
}

const RegisterGenerator kGenerator({
    .name = "switches",
    .summary = "Switches with any literals, any default, and fall-through.",
    .family = "control_flow",
    .weight = 5,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
