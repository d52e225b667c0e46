#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

using testing::HasSubstr;

std::string Up(std::string_view more = "", std::string_view block = "%join") {
  return absl::Substitute(R"(propagate_instruction_up { block_id: $0 $1
      predecessor_id_to_fresh_id { first: %yes second: %one }
      predecessor_id_to_fresh_id { first: %no second: %other }
      predecessor_id_to_fresh_id { first: %entry second: %early } })",
                          block, more);
}

std::string Body(std::string_view operation = "OpIAdd") {
  return IfElse({.join = absl::Substitute(R"(%phi = OpPhi %uint %uint_1 %yes %uint_2 %no
                                             %pointer = OpAccessChain %buffer_uint %buffer %uint_2
                                             %result = $0 %uint %x %phi
                                             %twice = OpIAdd %uint %result %result
                                             %product = OpIMul %uint %x %y
                                             OpStore %pointer %twice)",
                                          operation)});
}

TEST(PropagateInstructionUp, MovesTheFirstThatAPhiCanTake) {
  EXPECT_THAT(Fixture({.body = Body()}).Apply(Up()), Changes(R"(  %yes = OpLabel
                         + %one = OpIAdd %uint %x %uint_1
                           %no = OpLabel
                         + %other = OpIAdd %uint %x %uint_2
                           %join = OpLabel
                         + %result = OpPhi %uint %one %yes %other %no
                           %pointer = OpAccessChain %buffer_uint %buffer %uint_2
                         - %result = OpIAdd %uint %x %phi)"));
}

TEST(PropagateInstructionUp, MovesANamedInstructionThatNeedsOnlyPhis) {
  Fixture shader({.body = Body()});
  EXPECT_THAT(shader.Check(Up("result_id: %twice")), IsInapplicable("no such instruction"));
  EXPECT_THAT(shader.Check(Up("result_id: %phi")), IsInapplicable("no such instruction"));
  EXPECT_THAT(shader.Apply(Up("result_id: %product")), HasSubstr("+ %one = OpIMul %uint %x %y"));
}

TEST(PropagateInstructionUp, DropsDecorationsUnlessToldToKeepThem) {
  Fixture shader(
      {.annotations = "OpDecorate %result RelaxedPrecision\nOpDecorate %result NoContraction",
       .body = Body()});
  EXPECT_THAT(shader.Check(Up()), IsUnproven("decorations would be lost"));
  shader.Apply(Up("keep_decorations: true"));
  EXPECT_TRUE(HasDecoration(shader["%other"], spv::Decoration::NoContraction));
  EXPECT_TRUE(HasDecoration(shader["%result"], spv::Decoration::RelaxedPrecision));
  EXPECT_FALSE(HasDecoration(shader["%result"], spv::Decoration::NoContraction));
}

TEST(PropagateInstructionUp, HoistsADivisionOnlyToWhereItWouldRunAnyway) {
  EXPECT_THAT(Fixture({.body = Body("OpUDiv")}).Check(Up()), IsApplicable());
  EXPECT_THAT(Fixture({.body = IfElse({.yes = "%q = OpUDiv %uint %x %y"})}).Check(Up("", "%yes")),
              IsUnproven("not safe"));
}

TEST(PropagateInstructionUp, NeverSplitsAnIrrelevantValueInTwo) {
  EXPECT_THAT(Fixture({.body = Body()}).GivenIrrelevant("%uint_1").Check(Up()),
              IsUnproven("different irrelevant values"));
}

TEST(PropagateInstructionUp, NeedsPredecessorsWithFreshIds) {
  Fixture shader({.body = Body()});
  EXPECT_THAT(shader.Check(Up("", "%absent")), IsInapplicable("block is missing"));
  EXPECT_THAT(shader.Check("propagate_instruction_up { block_id: %join }"),
              IsInapplicable("no fresh id"));
  EXPECT_THAT(Fixture({.body = "%sum = OpIAdd %uint %uint_1 %uint_2"}).Check(Up("", "%entry")),
              IsInapplicable("no predecessor"));
}

}  // namespace
}  // namespace morph
