#include "campaign/reduction/flags.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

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

Flags FewestFlags(Flags flags, FlagsTest holds) {
  for (ptrdiff_t chunk = std::ssize(flags) - 1; chunk > 0;) {
    const size_t before = flags.size();
    for (ptrdiff_t start = 0; start < std::ssize(flags);) {
      Flags fewer = flags;
      fewer.erase(fewer.begin() + start,
                  fewer.begin() + std::min(start + chunk, std::ssize(fewer)));
      if (!fewer.empty() && holds(fewer)) {
        flags = std::move(fewer);
      } else {
        start += chunk;
      }
    }
    if (chunk > 1 || flags.size() == before) chunk /= 2;
  }
  return flags;
}

}  // namespace morph::campaign
