#include "core/ir/decorations.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceAddsSubsMulsWithCarryingExtended, DeclaresThePairAndKeepsDecorations) {
  Fixture shader(
      {.annotations = "OpDecorate %r RelaxedPrecision", .body = "%r = OpIMul %uint %x %y"});
  const PassRuns runs = RunPass("replace_adds_subs_muls_with_carrying_extended", shader);
  EXPECT_THAT(runs.Added(Op::OpUMulExtended), testing::Not(testing::IsEmpty()));
  for (const Context& variant : runs.variants) {
    EXPECT_TRUE(
        HasDecoration(variant.module().def(shader.id("%r")), spv::Decoration::RelaxedPrecision));
  }
}

}  // namespace
}  // namespace morph
