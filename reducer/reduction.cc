#include "reducer/reduction.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "glog/logging.h"

namespace morph {
namespace {

std::vector<Reduction>& Registry() {
  static auto* const reductions = new std::vector<Reduction>;
  return *reductions;
}

}  // namespace

const std::vector<Reduction>& Reduction::All() { return Registry(); }

const Reduction* Reduction::Named(std::string_view name) {
  const auto found = std::ranges::find(All(), name, &Reduction::name);
  return found == All().end() ? nullptr : &*found;
}

RegisterReduction::RegisterReduction(Reduction reduction) {
  CHECK(Reduction::Named(reduction.name) == nullptr)
      << "two reductions are named " << reduction.name;
  const auto place = std::ranges::upper_bound(Registry(), reduction.name, {}, &Reduction::name);
  Registry().insert(place, std::move(reduction));
}

}  // namespace morph
