#include <string_view>

#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

constexpr std::string_view kStep =
    "swap_switch_cases { header_id: %entry first_index: 0 second_index: 1 }";

TEST(SwapSwitchCases, KeepsEachLiteralWithItsTarget) {
  EXPECT_THAT(Fixture({.body = ThreeWaySwitch()}).Apply(kStep),
              testing::HasSubstr("+ OpSwitch %x %other 2 %two 1 %one"));
}

TEST(SwapSwitchCases, KeepsWideLiteralsWhole) {
  Fixture shader({.capabilities = "OpCapability Int64",
                  .globals = "%ulong = OpTypeInt 64 0",
                  .body = "%wide = OpUConvert %ulong %x\n" +
                          ThreeWaySwitch("4294967297 %one 2 %two", "%wide")});
  EXPECT_THAT(shader.Apply(kStep), testing::HasSubstr("2 %two 4294967297 %one"));
}

TEST(SwapSwitchCases, KeepsTheOrderOfAFallThrough) {
  EXPECT_THAT(Fixture({.body = kFallThrough}).Check(kStep), IsInapplicable("falls into"));
}

}  // namespace
}  // namespace morph
