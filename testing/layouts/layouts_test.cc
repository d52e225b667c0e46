// Between them, the modules of this folder have every section of a module's layout, and lack every
// one that is optional.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "core/checking.h"
#include "core/engine/fuzzer.h"
#include "gtest/gtest.h"
#include "testing/load.h"

namespace morph {
namespace {

TEST(Layouts, GiveValidVariants) {
  const std::vector<Module> donors = LoadDonors().value();
  int modules = 0;
  for (const std::filesystem::path& path : ListFolder("testing/layouts")) {
    if (path.extension() != ".spvasm") continue;
    ++modules;
    const Context original = LoadContext(path).value();
    for (uint64_t seed = 0; seed < 12; ++seed) {
      SCOPED_TRACE(testing::Message() << path << ", seed " << seed);
      Context variant = original;
      EXPECT_EQ(Fuzz(variant, {.seed = seed, .max_steps = 300, .donors = donors}).size(), 300u);
      EXPECT_EQ(Validate(variant.module().Write(), variant.target()), absl::OkStatus());
      EXPECT_EQ(CheckAnalyses(variant), absl::OkStatus());
    }
  }
  EXPECT_GT(modules, 0);
}

}  // namespace
}  // namespace morph
