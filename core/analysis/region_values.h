// The values that cross the boundary of a region whose exit keeps its terminator outside.

#ifndef CORE_ANALYSIS_REGION_VALUES_H_
#define CORE_ANALYSIS_REGION_VALUES_H_

#include <vector>

#include "core/analysis/regions.h"
#include "core/ir/module.h"

namespace morph {

// Whether the instruction is in the region, and is not its exit's terminator.
bool IsInBody(const Region& region, Inst inst);

// The parameters that the region uses, then the other local values from outside that its body uses,
// in layout order.
std::vector<Inst> InputsOf(const Region& region);

// The region's results that are used outside its body, in layout order.
std::vector<Inst> OutputsOf(const Region& region);

}  // namespace morph

#endif  // CORE_ANALYSIS_REGION_VALUES_H_
