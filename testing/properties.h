// What the registry-wide property tests share.

#ifndef TESTING_PROPERTIES_H_
#define TESTING_PROPERTIES_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/context.h"
#include "proto/transformation.pb.h"

namespace morph {

// Calls `check` for `count` seeds, going round the examples and testing/inputs, until the test
// fails.
// --gtest_random_seed=N tries other seeds.
void ForSeeds(uint64_t count,
              absl::FunctionRef<void(const Context& original, uint64_t seed)> check);

// The same modules, to donate to each other.
absl::Span<const Module> Donors();

// Makes the context that seed's variant.
proto::TransformationSequence FuzzWithSeed(Context& context, uint64_t seed);

// That `count` variants, and a random subsequence of each, behave like their originals.
absl::Status CheckVariantsBehave(uint64_t count);

}  // namespace morph

#endif  // TESTING_PROPERTIES_H_
