#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(CopyObjects, CopiesValuesAndPointersButNothingUndefined) {
  const PassRuns runs = RunPass("copy_objects", Fixture({.globals = "%undefined = OpUndef %uint"}));
  std::set<bool> is_pointer;
  for (Inst copy : runs.Added(Op::OpCopyObject)) {
    is_pointer.insert(copy.type().is_pointer());
    EXPECT_FALSE(copy.operand(at::OpCopyObject::kOperand).Is(Op::OpUndef));
  }
  EXPECT_THAT(is_pointer, testing::ElementsAre(false, true));
}

}  // namespace
}  // namespace morph
