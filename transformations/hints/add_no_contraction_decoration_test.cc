#include <string_view>

#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%f = OpConstant %float 1.5",
                                .body = "%square = OpFMul %float %f %f"};
constexpr std::string_view kStep = "add_no_contraction_decoration { result_id: %square }";

TEST(AddNoContractionDecoration, DecoratesOnce) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(kStep),
              Changes("OpDecorate %buffer Binding 0\n+ OpDecorate %square NoContraction"));
  EXPECT_FALSE(shader.IsCertain(kStep));
}

TEST(AddNoContractionDecoration, NeedsArithmetic) {
  EXPECT_THAT(Fixture(kShader).Check("add_no_contraction_decoration { result_id: %x }"),
              IsUnproven("only on arithmetic"));
  EXPECT_THAT(Fixture(kShader).Check("add_no_contraction_decoration { result_id: %f }"),
              IsInapplicable("a value in a block"));
}

TEST(AddNoContractionDecoration, IsNotMixedWithFastMath) {
  ShaderText text = kShader;
  text.capabilities = "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"";
  text.annotations = "OpDecorate %square FPFastMathMode NotNaN";
  EXPECT_THAT(Fixture(text).Check(kStep), IsInapplicable("fast-math"));
}

TEST(AddNoContractionDecoration, NeedsAShader) {
  Fixture kernel({.whole = R"(OpCapability Addresses
                              OpCapability Kernel
                              OpMemoryModel Physical64 OpenCL
                              OpEntryPoint Kernel %main "main"
                              %void = OpTypeVoid
                              %fn = OpTypeFunction %void
                              %float = OpTypeFloat 32
                              %f = OpConstant %float 1.5
                              %main = OpFunction %void None %fn
                              %entry = OpLabel
                              %square = OpFMul %float %f %f
                              OpReturn
                              OpFunctionEnd)"});
  EXPECT_THAT(kernel.Check(kStep), IsInapplicable("a kernel"));
}

}  // namespace
}  // namespace morph
