// The values of a module's constants once it is specialized.

#ifndef CORE_SEMANTICS_SPECIALIZATION_H_
#define CORE_SEMANTICS_SPECIALIZATION_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/ir/module.h"

namespace morph::semantics {

class Specialization {
 public:
  // The module must be valid. `given` has bits by SpecId, and other constants keep their defaults.
  Specialization(const Module& module, const std::map<uint32_t, uint64_t>& given);

  // The bits of a scalar or vector constant. Empty unless every driver must have just those.
  SmallVector<uint64_t> BitsOf(Inst constant) const;

  // The module, with an OpConstant for each number whose bits are known.
  std::vector<uint32_t> Freeze() const;

 private:
  using Scalar = std::optional<uint64_t>;

  SmallVector<Scalar> Compute(Inst constant, const std::map<uint32_t, uint64_t>& given) const;
  Scalar ScalarAt(Inst constant, std::vector<uint32_t> path) const;

  const Module& module_;
  // For each scalar or vector constant.
  absl::flat_hash_map<Id, SmallVector<Scalar>> values_;
};

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_SPECIALIZATION_H_
