#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddImageSampleUnusedComponents, PadsAScalarCoordinateUpToFourComponents) {
  Fixture shader(
      {.capabilities = "OpCapability Sampled1D",
       .annotations = "OpDecorate %texture DescriptorSet 0\nOpDecorate %texture Binding 1",
       .globals = R"(%v4float = OpTypeVector %float 4
                                %u = OpConstant %float 0.5
                                %Image = OpTypeImage %float 1D 0 0 0 1 Unknown
                                %Texture = OpTypeSampledImage %Image
                                %ptr_Texture = OpTypePointer UniformConstant %Texture
                                %texture = OpVariable %ptr_Texture UniformConstant)",
       .body = R"(%image = OpLoad %Texture %texture
                             %texel = OpImageSampleImplicitLod %v4float %image %u)",
       .is_fragment = true});
  for (const Context& variant : RunPass("add_image_sample_unused_components", shader).variants) {
    const Inst sample = variant.module().def(shader.id("%texel"));
    EXPECT_EQ(sample.operand(at::OpImageSampleImplicitLod::kCoordinate).type().component_count(),
              4u);
  }
}

}  // namespace
}  // namespace morph
