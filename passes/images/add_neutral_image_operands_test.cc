#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddNeutralImageOperands, EmitsEachOfItsKinds) {
  const PassRuns runs =
      RunPass("add_neutral_image_operands", Fixture(TexturedShader(R"(%s = OpLoad %Sampled %texture
                       %i = OpImage %Image %s
                       %sampled = OpImageSampleImplicitLod %v4float %s %at
                       %fetched = OpImageFetch %v4float %i %ones
                       %sum = OpFAdd %v4float %sampled %fetched
                       OpStore %colour %sum)")),
              60);
  for (const char* kind : {"add_zero_bias", "add_zero_offset"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
