#include "examples/bundled.h"

#include <vector>

#include "core/ir/module.h"

namespace morph {

std::vector<Module> BundledDonors() {
  std::vector<Module> donors;
  for (const Example& example : BundledExamples()) {
    donors.push_back(Module::Parse(example.words).value());
  }
  return donors;
}

}  // namespace morph
