#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::string Loop(Op opcode, int trips = 2, std::string_view condition = "%less") {
  return absl::Substitute(
      R"(inject_loop { block_id: %yes opcode: $0 initial_id: %x operand_id: %y condition_id: $2 most_trips: $1
                                           header_fresh_id: %h merge_fresh_id: %m result_fresh_id: %r fresh_id: [%a, %b, %c, %d, %e] })",
      static_cast<int>(opcode), trips, condition);
}

Fixture Shader() {
  return Fixture({.globals = "%k9 = OpConstant %uint 9 \n %u = OpUndef %bool",
                  .body = IfElse({.join = "%p = OpPhi %uint %x %yes %y %no \n OpStore %out %p"})});
}

TEST(InjectLoop, KeepsTheSuccessorsPhisRight) {
  EXPECT_THAT(Shader().Apply(Loop(Op::OpIMul)),
              testing::AllOf(
                  testing::HasSubstr("+ %b = OpPhi %uint %x %yes %r %h\n+ %r = OpIMul %uint %b %y"),
                  testing::HasSubstr("+ %p = OpPhi %uint %x %m %y %no")));
}

TEST(InjectLoop, IsShortAndDefined) {
  EXPECT_THAT(Shader().Check(Loop(Op::OpIMul, 9)), IsUnproven("too long"));
  EXPECT_THAT(Shader().Check(Loop(Op::OpIMul, 2, "%u")), IsUnproven("undefined"));
  EXPECT_THAT(Shader().Check(Loop(Op::OpSRem)), IsInapplicable("repeated"));
}

}  // namespace
}  // namespace morph
