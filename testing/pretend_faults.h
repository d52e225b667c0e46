// Compilers that each get one operation wrong, to measure how often a variant shows such a fault.

#ifndef TESTING_PRETEND_FAULTS_H_
#define TESTING_PRETEND_FAULTS_H_

#include <map>
#include <string_view>

#include "core/context.h"
#include "core/engine/fuzzer.h"
#include "execution/reference.h"

namespace morph {

struct Exposure {
  // The variants of originals that lack the operation.
  int variants = 0;
  // Those that have it.
  int containing = 0;
  // Those whose result the fault changes.
  int exposing = 0;
};

// By the fault's name.
using Exposures = std::map<std::string_view, Exposure>;

// Makes one variant, and counts what each pretend compiler does to it.
void CountExposures(const Context& original, const Reference& reference, const FuzzOptions& options,
                    Exposures& exposures);

}  // namespace morph

#endif  // TESTING_PRETEND_FAULTS_H_
