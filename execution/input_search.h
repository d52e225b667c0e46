// Looks for inputs that tell: the shader is defined on them, takes its branches, and changes
// outputs that are certain.

#ifndef EXECUTION_INPUT_SEARCH_H_
#define EXECUTION_INPUT_SEARCH_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/semantics/freedoms.h"
#include "execution/inputs/generator.h"
#include "execution/outcome.h"
#include "execution/test_case.h"
#include "proto/facts.pb.h"

namespace morph {

struct SearchOptions {
  // The search chooses the entry point and the style itself.
  GenerationOptions generation = {};
  // Those of the target that the inputs are for.
  Freedoms freedoms = {};
  uint32_t most_inputs = 8;
  // The steps that the first input may take, and those that any other may.
  uint64_t first_steps = 100'000'000;
  uint64_t other_steps = 4'000'000;
  // For all the others together. Making an input counts as steps too. A shader that shows nothing
  // on those gets four times as much again.
  uint64_t effort = 20'000'000;
  // Applied to each input that the search makes.
  std::function<void(TestCase&)> adapt = {};
};

struct FoundInput {
  TestCase test_case;
  // Such as "edge values". Empty for the first.
  std::string description = {};
};

// A few inputs for the entry point of `first`, which between them reach the most blocks. The shader
// finishes on each, and `first` leads if it is one of them. If there are none such, it gives only
// `first`. The same arguments give the same inputs on any machine.
std::vector<FoundInput> SearchInputs(TestCase first, const proto::FactSequence& facts,
                                     uint64_t seed, const SearchOptions& options = {});

// Whether a finished run changed anything that another run could be blamed for missing.
bool ChangesAnythingCertain(const TestCase& test_case, const Outcome& outcome);

}  // namespace morph

#endif  // EXECUTION_INPUT_SEARCH_H_
