#ifndef CORE_ENGINE_SHRINKER_CULPRITS_H_
#define CORE_ENGINE_SHRINKER_CULPRITS_H_

#include <cstdint>
#include <set>

#include "core/engine/shrinker/trials.h"

namespace morph::shrinker {

// Leaves as the best only the culprits, which are the steps that the test itself needs, and the
// steps that they need in order to apply. Gives the culprits' origins.
std::set<uint32_t> IsolateCulprits(Trials& trials);

}  // namespace morph::shrinker

#endif  // CORE_ENGINE_SHRINKER_CULPRITS_H_
