// The rules of arithmetic that an entry point's execution modes and an instruction's decorations
// make, as Vulkan's "Precision and Operation of SPIR-V Instructions" has them.

#ifndef CORE_SEMANTICS_FLOAT_CONTROLS_H_
#define CORE_SEMANTICS_FLOAT_CONTROLS_H_

#include <array>
#include <cstdint>
#include <optional>

#include "core/ir/module.h"
#include "core/semantics/computation.h"
#include "core/semantics/opcode.h"

namespace morph::semantics {

// With no modes read, its rules allow for any that an entry point may have.
class FloatControls {
 public:
  // False if the execution mode is not a float control.
  bool Read(Inst execution_mode);

  // For the floats that it gives or else takes. `decorated` may be null.
  FloatRules RulesFor(Opcode opcode, Inst decorated, const Computation& op) const;

 private:
  struct Modes {
    bool preserves_specials = false;
    FloatRules::Denormals denormals = FloatRules::Denormals::kEither;
    FloatRules::Rounding rounding = FloatRules::Rounding::kEither;
    std::optional<uint32_t> fast_math;
  };

  // For 16, 32 and 64 bits.
  std::array<Modes, 3> modes_;
};

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_FLOAT_CONTROLS_H_
