#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

TEST(AddConstantNull, DeclaresIt) {
  EXPECT_THAT(Fixture({}).Apply("add_constant_null { fresh_id: %new type_id: %v2uint }"),
              testing::HasSubstr("+ %new = OpConstantNull %v2uint"));
}

TEST(AddConstantNull, NeedsATypeWithANull) {
  Fixture shader({.globals = "%runtime = OpTypeRuntimeArray %uint\n%sampler = OpTypeSampler"});
  for (std::string_view type : {"%void", "%runtime", "%sampler", "%x"}) {
    EXPECT_THAT(
        shader.Check(absl::StrCat("add_constant_null { fresh_id: %new type_id: ", type, " }")),
        IsInapplicable("has no null"));
  }
}

}  // namespace
}  // namespace morph
