// Follows a value through the instructions that only pass it on.

#ifndef EXECUTION_CARRIERS_H_
#define EXECUTION_CARRIERS_H_

#include <vector>

#include "core/ir/module.h"

namespace morph {

// Adds what gets the value of that use unchanged, or a part of it.
void AddCarriers(Use use, std::vector<Inst>& carriers);

}  // namespace morph

#endif  // EXECUTION_CARRIERS_H_
