#ifndef CAMPAIGN_REDUCTION_FEWEST_H_
#define CAMPAIGN_REDUCTION_FEWEST_H_

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"

namespace morph::campaign {

// The test holds for all the items, and for the result. At least one is left, and none of those can
// be dropped alone.
template <typename Item>
std::vector<Item> Fewest(std::vector<Item> items,
                         absl::FunctionRef<bool(const std::vector<Item>&)> holds) {
  for (ptrdiff_t chunk = std::ssize(items) - 1; chunk > 0;) {
    const size_t before = items.size();
    for (ptrdiff_t start = 0; start < std::ssize(items);) {
      std::vector<Item> fewer = items;
      fewer.erase(fewer.begin() + start,
                  fewer.begin() + std::min(start + chunk, std::ssize(fewer)));
      if (!fewer.empty() && holds(fewer)) {
        items = std::move(fewer);
      } else {
        start += chunk;
      }
    }
    if (chunk > 1 || items.size() == before) chunk /= 2;
  }
  return items;
}

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_FEWEST_H_
