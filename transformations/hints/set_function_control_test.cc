#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.functions = R"(%f = OpFunction %void Inline|Pure %fn
                                                %f_entry = OpLabel
                                                OpReturn
                                                OpFunctionEnd)"};

std::string Set(std::string_view function, int control) {
  return absl::Substitute("set_function_control { function_id: $0 function_control: $1 }", function,
                          control);
}

TEST(SetFunctionControl, ChangesHintsAndKeepsOrDropsAPromise) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Set("%f", 6)), Changes(R"(  OpFunctionEnd
      - %f = OpFunction %void Inline|Pure %fn
      + %f = OpFunction %void DontInline|Pure %fn)"));
  EXPECT_THAT(shader.Apply(Set("%f", 0)), testing::HasSubstr("+ %f = OpFunction %void None %fn"));
}

TEST(SetFunctionControl, IsUnprovenIfItAddsAPromise) {
  EXPECT_THAT(Fixture(kShader).Check(Set("%f", 8)), IsUnproven("adds a promise"));
}

TEST(SetFunctionControl, LetsAModuleThatIsNotYetLegalBeInlined) {
  Fixture shader(kShader);
  shader.context() = Context(shader.context().module(), {.before_hlsl_legalization = true});
  EXPECT_THAT(shader.Check(Set("%f", 2)), IsUnproven("once it is inlined"));
}

TEST(SetFunctionControl, NeedsAFunctionAndALegalMask) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Set("%x", 0)), IsInapplicable("function is missing"));
  EXPECT_THAT(shader.Check(Set("%f", 3)), IsInapplicable("both to inline and not to"));
  EXPECT_THAT(shader.Check(Set("%f", 0x100)), IsInapplicable("may not use that flag"));
}

}  // namespace
}  // namespace morph
