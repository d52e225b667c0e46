#include "campaign/reduction/flags.h"

#include <cstddef>
#include <iterator>
#include <utility>

#include "campaign/reduction/fewest.h"

namespace morph::campaign {

Flags ShortestPrefix(const Flags& flags, FlagsTest holds) {
  ptrdiff_t too_few = 0;
  ptrdiff_t enough = std::ssize(flags);
  while (enough - too_few > 1) {
    const ptrdiff_t middle = (too_few + enough) / 2;
    (holds({flags.begin(), flags.begin() + middle}) ? enough : too_few) = middle;
  }
  return {flags.begin(), flags.begin() + enough};
}

Flags FewestFlags(Flags flags, FlagsTest holds) { return Fewest(std::move(flags), holds); }

}  // namespace morph::campaign
