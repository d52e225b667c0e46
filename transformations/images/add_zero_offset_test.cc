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

constexpr std::string_view kStep = "add_zero_offset { result_id: %r zero_id: %zeros }";

TEST(AddZeroOffset, FollowsTheLevel) {
  Fixture shader = Reading("OpImageFetch %v4float %i %ones Lod %uint_0");
  EXPECT_THAT(shader.Check("add_zero_offset { result_id: %r zero_id: %ones }"),
              IsUnproven("not zero"));
  EXPECT_THAT(shader.Check("add_zero_offset { result_id: %r zero_id: %uint_0 }"),
              IsInapplicable("shape"));
  EXPECT_THAT(shader.Apply(kStep), testing::HasSubstr("%ones Lod|ConstOffset %uint_0 %zeros"));
  EXPECT_THAT(shader.Check(kStep), IsInapplicable("has an offset"));
}

TEST(AddZeroOffset, MindsTheSamplersThatAllowNone) {
  EXPECT_THAT(Reading("OpImageGather %v4float %s %at %uint_0").Check(kStep), IsUnproven("sampler"));
  EXPECT_THAT(Reading("OpImageSampleImplicitLod %v4float %s %at").Check(kStep),
              IsUnproven("sampler"));
}

}  // namespace
}  // namespace morph
