#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = R"(OpDecorate %texture DescriptorSet 0
                      OpDecorate %texture Binding 1
                      OpDecorate %relaxed RelaxedPrecision)",
                                .globals = R"(%v2float = OpTypeVector %float 2
                  %v3float = OpTypeVector %float 3
                  %v4float = OpTypeVector %float 4
                  %zero = OpConstant %float 0
                  %undefined = OpUndef %float
                  %uv = OpConstantComposite %v2float %zero %zero
                  %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
                  %Texture = OpTypeSampledImage %Image
                  %ptr_Texture = OpTypePointer UniformConstant %Texture
                  %texture = OpVariable %ptr_Texture UniformConstant)",
                                .body = R"(%image = OpLoad %Texture %texture
               %integers = OpCompositeConstruct %v2uint %x %y
               %shifted = OpCompositeConstruct %v3float %zero %uv
               %relaxed = OpCompositeConstruct %v3float %uv %zero
               %spoilt = OpCompositeConstruct %v3float %uv %undefined
               %padded = OpCompositeConstruct %v3float %uv %zero
               %texel = OpImageSampleExplicitLod %v4float %image %uv Lod %zero
               %late = OpCompositeConstruct %v3float %uv %zero)"};

std::string Pad(std::string_view coordinate, std::string_view sample = "@%texel") {
  return absl::Substitute(
      "add_image_sample_unused_components { coordinate_with_unused_components_id: $0 "
      "instruction_descriptor $1 }",
      coordinate, sample);
}

TEST(AddImageSampleUnusedComponents, LengthensTheCoordinate) {
  EXPECT_THAT(Fixture(kShader).Apply(Pad("%padded")), Changes(R"(
        %padded = OpCompositeConstruct %v3float %uv %zero
      - %texel = OpImageSampleExplicitLod %v4float %image %uv Lod %zero
      + %texel = OpImageSampleExplicitLod %v4float %image %padded Lod %zero)"));
}

TEST(AddImageSampleUnusedComponents, NeedsTheUsedComponentsToStayTheSame) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Pad("%shifted")), IsUnproven("not built from the old"));
  EXPECT_THAT(shader.Check(Pad("%relaxed")), IsUnproven("decorated"));
  EXPECT_THAT(shader.Check(Pad("%spoilt")), IsUnproven("may be undefined"));
  EXPECT_THAT(shader.GivenIrrelevant("%uv").Check(Pad("%padded")), IsUnproven("irrelevant"));
}

TEST(AddImageSampleUnusedComponents, NeedsASampleAndALongerVector) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Pad("%padded", "@%late")), IsInapplicable("does not sample"));
  EXPECT_THAT(shader.Check(Pad("%integers")), IsInapplicable("old one's scalars"));
  EXPECT_THAT(shader.Check(Pad("%uv")), IsInapplicable("no longer"));
  EXPECT_THAT(shader.Check(Pad("%late")), IsInapplicable("not available"));
}

}  // namespace
}  // namespace morph
