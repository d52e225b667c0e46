// What a pass's test is written with.

#ifndef TESTING_PASS_FIXTURE_H_
#define TESTING_PASS_FIXTURE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "core/context.h"
#include "testing/fixture.h"  // IWYU pragma: export

namespace morph {

struct PassRuns {
  // How many steps of that kind there were in all.
  int Count(std::string_view kind) const;
  // The instructions with that opcode, in all the variants, whose ids are new.
  std::vector<Inst> Added(Op opcode) const;

  std::vector<Context> variants;
  std::map<std::string, int, std::less<>> kinds;
  Id first_new_id = 0;
};

// Runs the pass alone on copies of the shader, with several seeds. The test fails unless every
// variant is valid, computes the same, has the right analyses, keeps to the budget, and replays
// with every step applicable.
PassRuns RunPass(std::string_view pass, const Fixture& shader, uint32_t max_steps = 30,
                 absl::Span<const Module> donors = {});

}  // namespace morph

#endif  // TESTING_PASS_FIXTURE_H_
