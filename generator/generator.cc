#include "generator/generator.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/base/no_destructor.h"
#include "glog/logging.h"

namespace morph::generator {
namespace {

std::vector<Generator>& Generators() {
  static absl::NoDestructor<std::vector<Generator>> generators;
  return *generators;
}

auto PlaceOf(std::string_view name) {
  return std::ranges::lower_bound(Generators(), name, {}, &Generator::name);
}

}  // namespace

absl::Span<const Generator> Generator::All() { return Generators(); }

const Generator* Generator::Named(std::string_view name) {
  const auto found = PlaceOf(name);
  return found != Generators().end() && found->name == name ? &*found : nullptr;
}

Features DrawFeaturesFor(const Generator& generator, Random& random, const Support& support) {
  constexpr uint32_t kMostDraws = 200;
  Features features = DrawFeatures(random, support);
  for (uint32_t i = 0; i < kMostDraws && !generator.suits(features); ++i)
    features = DrawFeatures(random, support);
  return features;
}

RegisterGenerator::RegisterGenerator(const Generator& generator) {
  CHECK(Generator::Named(generator.name) == nullptr) << generator.name << " is registered twice";
  Generators().insert(PlaceOf(generator.name), generator);
}

}  // namespace morph::generator
