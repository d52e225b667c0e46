#include <string>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Float(int width) {
  return absl::StrCat("add_type_float { fresh_id: %new width: ", width, " }");
}

TEST(AddTypeFloat, DeclaresEveryWidthThatCapabilitiesAllow) {
  EXPECT_THAT(Fixture(EmptyShader()).Apply(Float(32)),
              Changes("%fn = OpTypeFunction %void\n+ %new = OpTypeFloat 32"));
  for (int width : {16, 64}) {
    const std::string capability = absl::StrCat("OpCapability Float", width);
    EXPECT_THAT(Fixture({.capabilities = capability}).Apply(Float(width)),
                testing::HasSubstr(absl::StrCat("= OpTypeFloat ", width)));
    EXPECT_THAT(Fixture({}).Check(Float(width)), IsInapplicable("no capability"));
  }
}

TEST(AddTypeFloat, RefusesOddWidthsAndDuplicates) {
  EXPECT_THAT(Fixture({}).Check(Float(8)), IsInapplicable("no float has that width"));
  EXPECT_THAT(Fixture({}).Check(Float(32)), IsInapplicable("already exists"));
}

}  // namespace
}  // namespace morph
