#include <string>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Step(Op opcode) {
  return absl::StrCat(
      "add_early_terminator_wrapper { function_fresh_id: %wrapper label_fresh_id: %label opcode: ",
      static_cast<int>(opcode), " }");
}

TEST(AddEarlyTerminatorWrapper, AppendsTheFunction) {
  EXPECT_THAT(Fixture({}).Apply(Step(Op::OpKill)), Changes(R"(
        OpFunctionEnd
      + %wrapper = OpFunction %void None %fn
      + %label = OpLabel
      + OpKill
      + OpFunctionEnd)"));
}

TEST(AddEarlyTerminatorWrapper, NeedsATerminatorThatTheModuleMayUse) {
  EXPECT_THAT(Fixture({}).Check(Step(Op::OpReturn)), IsInapplicable("not an early terminator"));
  EXPECT_THAT(Fixture(EmptyKernel()).Check(Step(Op::OpKill)), IsInapplicable("only a shader"));
  EXPECT_TRUE(Fixture(EmptyKernel()).IsCertain(Step(Op::OpUnreachable)));
  const std::string terminate = Step(Op::OpTerminateInvocation);
  EXPECT_THAT(Fixture({}).Check(terminate), IsInapplicable("lacks the extension"));
  EXPECT_TRUE(Fixture({.version = Version(1, 6)}).IsCertain(terminate));
  EXPECT_TRUE(Fixture({.capabilities = R"(OpExtension "SPV_KHR_terminate_invocation")"})
                  .IsCertain(terminate));
}

TEST(AddEarlyTerminatorWrapper, NeedsTheFunctionType) {
  Fixture library(
      {.whole = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450"});
  EXPECT_THAT(library.Check(Step(Op::OpKill)), IsInapplicable("is missing"));
}

}  // namespace
}  // namespace morph
