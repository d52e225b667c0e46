#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::string Add(Op opcode, std::string_view pointer = "%out") {
  return absl::Substitute(
      "add_dead_atomic { insert_before @OpBranch fresh_id: %new opcode: $0 pointer_id: $1 "
      "value_id: %x }",
      static_cast<int>(opcode), pointer);
}

TEST(AddDeadAtomic, NeedsADeadBlockAndSharedMemory) {
  Fixture shader({.variables = "%local = OpVariable %ptr_uint Function",
                  .body = IfElse({.condition = "%false"})});
  EXPECT_THAT(shader.Check(Add(Op::OpAtomicUMax)), IsUnproven("dead"));
  shader.GivenDead("%yes");
  EXPECT_THAT(shader.Check(Add(Op::OpAtomicUMax, "%local")), IsInapplicable("buffer or shared"));
  EXPECT_THAT(shader.Check(Add(Op::OpAtomicLoad)), IsInapplicable("opcode"));
  EXPECT_THAT(shader.Apply(Add(Op::OpAtomicUMax)),
              testing::HasSubstr("+ %new = OpAtomicUMax %uint %out %uint_1 %uint_0 %x"));
}

TEST(AddDeadAtomic, NeedsMemoryThatMayBeRead) {
  Fixture shader(
      {.annotations = "OpDecorate %buffer NonReadable", .body = IfElse({.condition = "%false"})});
  EXPECT_THAT(shader.GivenDead("%yes").Check(Add(Op::OpAtomicUMax)), IsUnproven("not readable"));
}

}  // namespace
}  // namespace morph
