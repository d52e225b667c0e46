#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%getter = OpTypeFunction %uint",
                                .body = R"(%less = OpULessThan %bool %x %y
                                           OpSelectionMerge %merge None
                                           OpBranchConditional %less %discard %merge
                                           %discard = OpLabel
                                           OpKill
                                           %merge = OpLabel
                                           OpStore %out %x)",
                                .functions = R"(%f = OpFunction %uint None %getter
                                                %start = OpLabel
                                                OpKill
                                                %never = OpLabel
                                                OpUnreachable
                                                OpFunctionEnd
                                                %wrapper = OpFunction %void None %fn
                                                %wrapped = OpLabel
                                                OpKill
                                                OpFunctionEnd)",
                                .is_fragment = true};

std::string Step(std::string_view terminator, std::string_view value = "0") {
  return absl::Substitute(
      "wrap_early_terminator_in_function { fresh_id: %call early_terminator_instruction $0 "
      "returned_value_id: $1 }",
      terminator, value);
}

TEST(WrapEarlyTerminatorInFunction, CallsTheWrapperAndReturns) {
  EXPECT_THAT(Fixture(kShader).Apply(Step("@OpKill")), Changes(R"(
        %discard = OpLabel
      - OpKill
      + %call = OpFunctionCall %void %wrapper
      + OpReturn)"));
  EXPECT_THAT(Fixture(kShader).Apply(Step("@OpKill#1", "%uint_2")), Changes(R"(
        %start = OpLabel
      - OpKill
      + %call = OpFunctionCall %void %wrapper
      + OpReturnValue %uint_2)"));
}

TEST(WrapEarlyTerminatorInFunction, NeedsATerminatorAndAnotherFunctionThatWrapsIt) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("@OpReturn")), IsInapplicable("not an early terminator"));
  EXPECT_THAT(shader.Check(Step("@OpUnreachable")), IsInapplicable("wrapper function is missing"));
  EXPECT_THAT(shader.Check(Step("@OpKill#2")), IsInapplicable("call itself"));
  EXPECT_THAT(shader.GivenDead("%wrapped").Check(Step("@OpKill")), IsUnproven("marked dead"));
}

TEST(WrapEarlyTerminatorInFunction, NeedsAValueToReturn) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("@OpKill#1", "%x")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Step("@OpKill#1", "%true")), IsInapplicable("return type"));
}

}  // namespace
}  // namespace morph
