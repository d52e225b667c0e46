#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Int(int width, bool is_signed) {
  return absl::Substitute("add_type_int { fresh_id: %int$0 width: $0 is_signed: $1 }", width,
                          is_signed);
}

TEST(AddTypeInt, DeclaresEveryWidthThatCapabilitiesAllow) {
  for (int width : {8, 16, 64}) {
    const std::string capability = absl::StrCat("OpCapability Int", width);
    EXPECT_THAT(Fixture({.capabilities = capability}).Apply(Int(width, true)),
                testing::HasSubstr(absl::StrCat("= OpTypeInt ", width, " 1")));
    EXPECT_THAT(Fixture({}).Check(Int(width, true)), IsInapplicable("no capability"));
  }
}

TEST(AddTypeInt, LeavesAStorageOnlyWidthToTheValidator) {
  Fixture shader({.capabilities = "OpCapability StorageBuffer16BitAccess"});
  EXPECT_THAT(shader.Check(Int(16, false)), IsApplicable());
  EXPECT_FALSE(shader.IsCertain(Int(16, false)));
}

TEST(AddTypeInt, RefusesOddWidthsAndDuplicates) {
  EXPECT_THAT(Fixture({}).Check(Int(24, true)), IsInapplicable("no integer has that width"));
  EXPECT_THAT(Fixture({}).Check(Int(32, true)), IsInapplicable("already exists"));
}

TEST(AddTypeInt, GivesAKernelOnlyUnsignedIntegers) {
  EXPECT_THAT(Fixture(EmptyKernel()).Check(Int(32, true)), IsInapplicable("no signed integers"));
  EXPECT_THAT(Fixture(EmptyKernel()).Apply(Int(32, false)), testing::HasSubstr("OpTypeInt 32 0"));
}

}  // namespace
}  // namespace morph
