#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Reading(std::string_view read) {
  return Fixture(TexturedShader(
      absl::StrCat("%s = OpLoad %Sampled %texture \n %i = OpImage %Image %s \n %r = ", read,
                   "\n OpStore %colour %r")));
}

constexpr std::string_view kStep = "add_zero_bias { result_id: %r zero_id: %float_0 }";

TEST(AddZeroBias, ComesBeforeOtherOperands) {
  Fixture shader = Reading("OpImageSampleImplicitLod %v4float %s %at ConstOffset %ones");
  EXPECT_THAT(shader.Check("add_zero_bias { result_id: %r zero_id: %third }"), IsUnproven("zero"));
  EXPECT_THAT(shader.Apply(kStep), testing::HasSubstr("%at Bias|ConstOffset %float_0 %ones"));
  EXPECT_THAT(shader.Check(kStep), IsInapplicable("has a bias"));
}

TEST(AddZeroBias, NeedsAnImplicitLevel) {
  EXPECT_THAT(Reading("OpImageFetch %v4float %i %ones").Check(kStep),
              IsInapplicable("implicit level"));
}

}  // namespace
}  // namespace morph
