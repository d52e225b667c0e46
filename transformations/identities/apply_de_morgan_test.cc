#include <string_view>

#include "testing/fixture.h"

namespace morph {
namespace {

constexpr std::string_view kStep = "apply_de_morgan { result_id: %r fresh_id: [%a, %b, %c, %d] }";

TEST(ApplyDeMorgan, NegatesTheDual) {
  EXPECT_THAT(Fixture({.body = "%r = OpBitwiseAnd %uint %x %y \n OpStore %out %r"}).Apply(kStep),
              testing::EndsWith(Tidy(R"(+ %a = OpNot %uint %x
                                        + %b = OpNot %uint %y
                                        + %c = OpBitwiseOr %uint %a %b
                                        + %r = OpNot %uint %c)")));
}

TEST(ApplyDeMorgan, TakesBools) {
  Fixture shader({.body = R"(%p = OpULessThan %bool %x %y
                             %q = OpIEqual %bool %x %uint_1
                             %r = OpLogicalOr %bool %p %q
                             %s = OpSelect %uint %r %x %y
                             OpStore %out %s)"});
  EXPECT_THAT(shader.Apply(kStep), testing::HasSubstr("%c = OpLogicalAnd %bool %a %b"));
}

TEST(ApplyDeMorgan, NeedsPlainDefinedOperandsAndEnoughIds) {
  const std::string_view body = "%r = OpBitwiseOr %uint %x %y";
  EXPECT_THAT(Fixture({.body = body}).GivenIrrelevant("%y").Check(kStep), IsUnproven("irrelevant"));
  EXPECT_THAT(Fixture({.annotations = "OpDecorate %r RelaxedPrecision", .body = body}).Check(kStep),
              IsUnproven("decoration"));
  EXPECT_THAT(Fixture({.body = "%u = OpUndef %uint \n %r = OpBitwiseOr %uint %x %u"}).Check(kStep),
              IsUnproven("undefined"));
  EXPECT_THAT(Fixture({.body = "%r = OpBitwiseOr %int %x %y"}).Check(kStep),
              IsInapplicable("another type"));
  EXPECT_THAT(Fixture({.body = "%r = OpIAdd %uint %x %y"}).Check(kStep),
              IsInapplicable("does not suit"));
  EXPECT_THAT(Fixture({.body = body}).Check("apply_de_morgan { result_id: %r fresh_id: %a }"),
              IsInapplicable("too few"));
}

}  // namespace
}  // namespace morph
