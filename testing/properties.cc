#include "testing/properties.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/engine/fuzzer.h"
#include "core/engine/sequence_file.h"
#include "glog/logging.h"
#include "gtest/gtest.h"
#include "testing/behaviour.h"
#include "testing/load.h"
#include "testing/reference.h"
#include "testing/subsequence.h"

namespace morph {
namespace {

struct Input {
  std::string name;
  Context context;
};

const std::vector<Input>& Inputs() {
  static const std::vector<Input> inputs = [] {
    std::vector<Input> loaded;
    for (const char* folder : {"examples", "testing/inputs"}) {
      for (const std::filesystem::path& path : ListFolder(folder)) {
        if (path.extension() == ".spv" || path.extension() == ".spvasm") {
          loaded.push_back({path.string(), LoadContext(path).value()});
        }
      }
    }
    CHECK(!loaded.empty());
    return loaded;
  }();
  return inputs;
}

}  // namespace

void ForSeeds(uint64_t count,
              absl::FunctionRef<void(const Context& original, uint64_t seed)> check) {
  const uint64_t first = uint64_t{10'000} * GTEST_FLAG_GET(random_seed);
  for (uint64_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    const Input& input = Inputs()[seed % Inputs().size()];
    SCOPED_TRACE(testing::Message() << input.name << ", seed " << seed);
    check(input.context, seed);
  }
}

absl::Span<const Module> Donors() {
  static const std::vector<Module> donors = [] {
    std::vector<Module> modules;
    for (const Input& input : Inputs()) modules.push_back(input.context.module());
    return modules;
  }();
  return donors;
}

proto::TransformationSequence FuzzWithSeed(Context& context, uint64_t seed) {
  return ToSequence(Fuzz(context, {.seed = seed, .donors = Donors()}));
}

absl::Status CheckVariantsBehave(uint64_t count) {
  absl::Status status;
  uint64_t compared = 0;
  ForSeeds(count, [&](const Context& original, uint64_t seed) {
    if (!status.ok()) return;
    const absl::StatusOr<Reference> reference = DefinedReference(original, seed);
    if (!reference.ok()) return;
    ++compared;
    Context variant = original;
    const proto::TransformationSequence sequence = FuzzWithSeed(variant, seed);
    Random random(seed);
    status.Update(CheckSequence(original, *reference, sequence));
    status.Update(CheckSequence(original, *reference, RandomSubsequence(sequence, random)));
    if (!status.ok())
      status = absl::InternalError(absl::StrCat("seed ", seed, ": ", status.message()));
  });
  if (compared * 4 < count * 3) status.Update(absl::InternalError("too few of the originals ran"));
  return status;
}

}  // namespace morph
