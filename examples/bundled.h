// The modules of this folder, built into the program.

#ifndef EXAMPLES_BUNDLED_H_
#define EXAMPLES_BUNDLED_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/ir/module.h"

namespace morph {

struct Example {
  std::string_view name;
  std::vector<uint32_t> words;
};

// In order of name.
std::vector<Example> BundledExamples();

// The same, parsed. They are the donors when the user names none.
std::vector<Module> BundledDonors();

}  // namespace morph

#endif  // EXAMPLES_BUNDLED_H_
