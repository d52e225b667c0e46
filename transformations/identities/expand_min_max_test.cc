#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr std::string_view kStep =
    "expand_min_max { result_id: %r fresh_id: [%t1, %t2, %t3, %t4, %t5, %t6] }";

Fixture Calling(std::string_view function) {
  return Fixture(
      {.capabilities = R"(%glsl = OpExtInstImport "GLSL.std.450")",
       .annotations = R"(OpDecorate %apart DescriptorSet 0
                                    OpDecorate %apart Binding 1)",
       // A clamp may be undefined, and would make all that is loaded from its buffer suspect.
       .globals = "%apart = OpVariable %ptr_Buffer StorageBuffer",
       .body =
           absl::StrCat("%n = OpNot %uint %x \n %r = OpExtInst %uint %glsl ", function,
                        "\n %to = OpAccessChain %buffer_uint %apart %uint_0 \n OpStore %to %r")});
}

TEST(ExpandMinMax, KeepsEveryResult) {
  for (const char* function : {"UMin %n %y", "SMin %n %y", "UMax %n %y", "SMax %n %y", "SAbs %n",
                               "UClamp %n %uint_1 %uint_2", "SClamp %n %uint_1 %uint_2"}) {
    EXPECT_THAT(Calling(function).Apply(kStep), testing::HasSubstr("+ %r = OpSelect")) << function;
  }
}

TEST(ExpandMinMax, LeavesOtherFunctionsAlone) {
  EXPECT_THAT(Calling("FindILsb %n").Check(kStep), IsInapplicable("does not suit"));
}

}  // namespace
}  // namespace morph
