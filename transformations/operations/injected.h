// What makes an operation safe to add anywhere.

#ifndef TRANSFORMATIONS_OPERATIONS_INJECTED_H_
#define TRANSFORMATIONS_OPERATIONS_INJECTED_H_

#include <cstdint>

#include "core/plugin.h"

namespace morph {

// The largest integer that may become a float and then an integer again. It fits every width.
inline constexpr uint64_t kMostToConvertBack = 127;

// That it is a valid computation on values that may be used before `point`.
Verdict CheckComputation(const Context& context, const NewInst& inst, Inst point);

// The same, and that it is defined whatever they hold.
Verdict CheckInjected(const Context& context, const NewInst& inst, Inst point);

// Float arithmetic may give an infinity or a NaN, which a compiler may assume away. So it is
// suspect, as is a function outside its domain, and neither will decide a branch or an address.
Definedness::Level LevelOfInjected(const Context& context, const NewInst& inst);

}  // namespace morph

#endif  // TRANSFORMATIONS_OPERATIONS_INJECTED_H_
