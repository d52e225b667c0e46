#ifndef EXECUTION_INPUTS_SPECIALIZATION_H_
#define EXECUTION_INPUTS_SPECIALIZATION_H_

#include <cstdint>
#include <map>

#include "core/ir/module.h"
#include "execution/test_case.h"

namespace morph {

// Moves about half the specialization constants a little off their defaults, which exposes code
// that mistakes one for its default. Those that set a size or a scope are left alone, but for
// two cases. Integers that share a SpecId all get the greatest of their defaults, since an
// application gives them one value. And if asked, a workgroup's width of 1 becomes 8.
std::map<uint32_t, Bytes> GenerateSpecialization(const Module& module, uint64_t seed,
                                                 bool widens_workgroups);

}  // namespace morph

#endif  // EXECUTION_INPUTS_SPECIALIZATION_H_
