// void main() { while (a) { if (b) { out = h; return; } } out = g; }
//
// A fragment shader may discard instead.

#include <string_view>

#include "generator/generator.h"
#include "generators/control_flow/graph_probe.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  constexpr std::string_view kNests[] = {"I", "II", "S", "LI", "LS", "LLI", "LSI"};
  return WriteGraphProbe(b, {.shape = {.nest = b.random().Pick(kNests), .return_percent = 40},
                             .function_percent = 0,
                             .may_end_invocation = true});
}

const RegisterGenerator kGenerator({
    .name = "invocation_exits",
    .summary = "Returns and discards from within constructs of the entry point.",
    .family = "control_flow",
    .weight = 1,
    .generate = Generate,
    .is_last = true,
});

}  // namespace
}  // namespace morph::generator
