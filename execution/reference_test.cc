#include "execution/reference.h"

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "execution/test_shaders.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

std::string Glsl(std::string_view added) {
  return absl::StrCat(
      "layout(local_size_x = 64) in; layout(binding = 0) buffer B { uint x[64]; };"
      "void main() { uint n = 0; ",
      added, " x[gl_LocalInvocationIndex] = n; }");
}

TEST(Reference, AllowsEachInvocationToRunAddedCodeButNotWithoutEnd) {
  const Reference reference(ComputeCase(Glsl(""), Bytes(256)), {}, /*max_steps=*/10'000);
  ASSERT_TRUE(reference.is_defined()) << reference.outcome().message;
  EXPECT_EQ(reference.outcome().invocations, 64);
  const auto slow = ComputeModule(Glsl("while (n < 1000) ++n;"));
  EXPECT_TRUE(reference.With(slow).is_defined());
  EXPECT_EQ(reference.RunOutput(slow).kind, Outcome::Kind::kFinished);
  EXPECT_EQ(reference.RunOutput(ComputeModule(Glsl("while (n != 1) n += 2;"))).kind,
            Outcome::Kind::kOutOfSteps);
}

}  // namespace
}  // namespace morph
