#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddNoContractionDecorations, DecoratesEachOperationOnce) {
  const PassRuns runs = RunPass(
      "add_no_contraction_decorations",
      Fixture({.globals = "%f = OpConstant %float 1.5", .body = "%square = OpFMul %float %f %f"}));
  EXPECT_EQ(runs.Count("add_no_contraction_decoration"), std::ssize(runs.variants));
}

}  // namespace
}  // namespace morph
