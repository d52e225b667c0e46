#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddCompositeTypes, DeclaresEveryKindFromNothing) {
  const PassRuns runs = RunPass("add_composite_types", Fixture(EmptyShader()));
  for (std::string_view kind : {"boolean", "int", "float", "vector", "matrix", "array", "struct"}) {
    EXPECT_GT(runs.Count(absl::StrCat("add_type_", kind)), 0) << kind;
  }
}

TEST(AddCompositeTypes, GivesAKernelNoMatrices) {
  const PassRuns runs = RunPass("add_composite_types", Fixture(EmptyKernel()));
  EXPECT_GT(runs.Count("add_type_vector"), 0);
  EXPECT_EQ(runs.Count("add_type_matrix"), 0);
}

}  // namespace
}  // namespace morph
