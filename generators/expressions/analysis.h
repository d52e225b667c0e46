// A compiler that works out a range, a sign or some bits of a value may drop a later test of it.
// So a probe of such an analysis is a value of which something is known, up to two operations that
// must keep or lose that knowledge rightly, and a test.

#ifndef GENERATORS_EXPRESSIONS_ANALYSIS_H_
#define GENERATORS_EXPRESSIONS_ANALYSIS_H_

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {

// In the last two, each leaf `*` stands for a source or for a transfer.
struct Analysis {
  std::vector<Pattern> sources;
  std::vector<Pattern> transfers;
  std::vector<Pattern> tests;
};

bool ProbeAnalysis(ProbeBuilder& builder, const Analysis& analysis);

}  // namespace morph::generator

#endif  // GENERATORS_EXPRESSIONS_ANALYSIS_H_
