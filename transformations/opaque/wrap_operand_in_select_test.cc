#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Shader(uint32_t version = Version(1, 3)) {
  return Fixture({.globals = "%v2bool = OpTypeVector %bool 2",
                  .body = R"(%undefined = OpUndef %uint
                             %shifted = OpShiftLeftLogical %uint %x %y
                             %v = OpCompositeConstruct %v2uint %x %y
                             %w = OpCompositeConstruct %v2uint %y %x
                             %r = OpCompositeExtract %uint %v 0
                             OpStore %out %r)",
                  .version = version});
}

std::string Wrap(std::string_view use, std::string_view other, bool condition = true) {
  return absl::Substitute(
      "wrap_operand_in_select { use $0 other_id: $1 condition_value: $2 fresh_id: %new "
      "condition_fresh_id: %c lanes_fresh_id: %lanes }",
      use, other, condition);
}

TEST(WrapOperandInSelect, KeepsTheOperandDefinedWhateverTheOtherIs) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Apply(Wrap("@OpStore:1", "%shifted", false)),
              testing::HasSubstr("%new = OpSelect %uint %false %shifted %r"));
  EXPECT_TRUE(shader.context().definedness().IsDefined(shader["%new"]));
  EXPECT_TRUE(shader.AreSynonyms("%new", "%r"));
}

TEST(WrapOperandInSelect, SpreadsTheConditionOnlyWhereTheVersionAsks) {
  EXPECT_THAT(Shader().Apply(Wrap("@%r:0", "%w")),
              testing::HasSubstr("OpSelect %v2uint %lanes %v %w"));
  EXPECT_THAT(Shader(Version(1, 4)).Apply(Wrap("@%r:0", "%w")),
              testing::HasSubstr("OpSelect %v2uint %true %v %w"));
}

TEST(WrapOperandInSelect, SelectsOnlyOverAFloatThatIsSureToBeFinite) {
  Fixture shader({.body = R"(%f = OpConvertUToF %float %x
                             %g = OpFMul %float %f %f
                             %r = OpFNegate %float %f)"});
  EXPECT_THAT(shader.Check(Wrap("@%r:0", "%g")), IsUnproven("NaN"));
  EXPECT_THAT(shader.Check(Wrap("@%r:0", "%f")), IsApplicable());
}

TEST(WrapOperandInSelect, NeedsAnAvailableValueOfTheType) {
  EXPECT_THAT(Shader().Check(Wrap("@OpStore:1", "%w")), IsInapplicable("another type"));
  EXPECT_THAT(Shader().Check(Wrap("@%v:0", "%r")), IsInapplicable("not available"));
  EXPECT_THAT(Shader().Check(Wrap("@OpStore:1", "%undefined")), IsUnproven("undefined"));
}

}  // namespace
}  // namespace morph
