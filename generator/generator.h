// What a generator is written with. It writes one probe at a time, and registers itself:
//
//   const RegisterGenerator kGenerator({.name = "switches", .summary = "...", .generate =
//   Generate});

#ifndef GENERATOR_GENERATOR_H_
#define GENERATOR_GENERATOR_H_

#include <cstdint>
#include <string_view>

#include "absl/types/span.h"
// IWYU pragma: begin_exports
#include "generator/edge_values.h"
#include "generator/probe.h"
// IWYU pragma: end_exports

namespace morph::generator {

struct Generator {
  // In order of name. Two of one name are a fatal error.
  static absl::Span<const Generator> All();
  // Null if it is not linked in.
  static const Generator* Named(std::string_view name);

  std::string_view name;
  std::string_view summary;
  // The name of its folder. A campaign takes a bug that it has found in one generator's probes to
  // explain those of the whole family.
  std::string_view family;
  // How often a program draws it.
  uint32_t weight = 10;
  // Whether a program with those features can have its probes.
  bool (*suits)(const Features&) = [](const Features&) { return true; };
  // The probe must be valid, and on every row defined and certain. False gives it up.
  bool (*generate)(ProbeBuilder&);
  // Its probes may end the invocation, so a program has one at most, and that is last.
  bool is_last = false;
  // If it walks a table, how many aims that has.
  uint32_t (*count_aims)() = [] { return 0U; };
};

// Features that suit it, if there are any.
Features DrawFeaturesFor(const Generator& generator, Random& random, const Support& support);

struct RegisterGenerator {
  explicit RegisterGenerator(const Generator& generator);
};

}  // namespace morph::generator

#endif  // GENERATOR_GENERATOR_H_
