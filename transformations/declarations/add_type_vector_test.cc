#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Vector(std::string_view component, int count) {
  return absl::Substitute(
      "add_type_vector { fresh_id: %new component_type_id: $0 component_count: $1 }", component,
      count);
}

TEST(AddTypeVector, DeclaresIt) {
  EXPECT_THAT(Fixture({}).Apply(Vector("%bool", 3)),
              testing::HasSubstr("+ %new = OpTypeVector %bool 3"));
}

TEST(AddTypeVector, NeedsANewVectorOfScalars) {
  EXPECT_THAT(Fixture({}).Check(Vector("%v2uint", 2)), IsInapplicable("not a scalar"));
  EXPECT_THAT(Fixture({}).Check(Vector("%uint", 2)), IsInapplicable("already exists"));
  for (int count : {0, 1, 5, 8}) {
    EXPECT_THAT(Fixture({}).Check(Vector("%uint", count)), IsInapplicable("that many components"));
  }
}

}  // namespace
}  // namespace morph
