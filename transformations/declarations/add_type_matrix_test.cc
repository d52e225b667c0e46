#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%v3 = OpTypeVector %float 3\n%m2 = OpTypeMatrix %v3 2"};

std::string Matrix(std::string_view column, int count) {
  return absl::Substitute("add_type_matrix { fresh_id: %new column_type_id: $0 column_count: $1 }",
                          column, count);
}

TEST(AddTypeMatrix, DeclaresIt) {
  EXPECT_THAT(Fixture(kShader).Apply(Matrix("%v3", 4)),
              Changes("%m2 = OpTypeMatrix %v3 2\n+ %new = OpTypeMatrix %v3 4"));
}

TEST(AddTypeMatrix, NeedsANewMatrixOfFloatColumns) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Matrix("%v2uint", 2)), IsInapplicable("not a vector of floats"));
  EXPECT_THAT(shader.Check(Matrix("%v3", 5)), IsInapplicable("that many columns"));
  EXPECT_THAT(shader.Check(Matrix("%v3", 2)), IsInapplicable("already exists"));
  EXPECT_THAT(Fixture(EmptyKernel()).Check(Matrix("%v3", 2)),
              IsInapplicable("cannot have matrices"));
}

}  // namespace
}  // namespace morph
