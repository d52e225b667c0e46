// Ways to make a short sequence simpler. They work on the shape of messages, and know no kind.

#ifndef CORE_ENGINE_SHRINKER_EDITS_H_
#define CORE_ENGINE_SHRINKER_EDITS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/context.h"
#include "core/engine/shrinker/entry.h"

namespace morph::shrinker {

// Gives other steps, which need not apply, or nothing if it has nothing to change. A list of edits
// is in the order in which they can be made together.
using Edit = std::function<std::optional<Entries>(const Entries&)>;

// Drops the step of that origin. A later one that used its place or its ids is given others nearby.
Edit DropStep(const Context& start, uint32_t origin);

// Each shortens a step's lists by one element, with the types and calls that must match them.
std::vector<Edit> ShortenLists(const Context& start, const Entries& entries);

// Each clears a flag, such as the one that has a function guarded for live code.
std::vector<Edit> ClearFlags(const Entries& entries);

// Each takes blocks, or one instruction, out of a function that a step carries.
std::vector<Edit> TrimBlocks(const Context& start, const Entries& entries);
std::vector<Edit> TrimInstructions(const Context& start, const Entries& entries);

}  // namespace morph::shrinker

#endif  // CORE_ENGINE_SHRINKER_EDITS_H_
