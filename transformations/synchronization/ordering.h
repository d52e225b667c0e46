// What the steps on barriers and atomics share.

#ifndef TRANSFORMATIONS_SYNCHRONIZATION_ORDERING_H_
#define TRANSFORMATIONS_SYNCHRONIZATION_ORDERING_H_

#include <cstdint>

#include "core/plugin.h"

namespace morph {

template <typename... Masks>
constexpr uint32_t BitsOf(Masks... masks) {
  return (static_cast<uint32_t>(masks) | ...);
}

// The memory scope and the semantics of a barrier or an atomic in a shader. Both are null for
// anything else, or unless both are fixed and the scope is wider than one invocation.
struct Ordering {
  explicit Ordering(Inst inst);

  Use scope;
  Use semantics;
};

// The widest that needs no capability of its own.
spv::Scope WidestScope(const Module& module);

// What add_dead_barrier orders.
uint32_t BarrierSemantics(bool orders_shared_memory);

}  // namespace morph

#endif  // TRANSFORMATIONS_SYNCHRONIZATION_ORDERING_H_
