#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(MutatePointers, MutatesInitialisedMemoryOfItsOwn) {
  Fixture shader({.variables = R"(%set = OpVariable %ptr_uint Function %uint_1
                                  %unset = OpVariable %ptr_uint Function)"});
  const PassRuns runs = RunPass("mutate_pointers", shader);
  EXPECT_GT(runs.Count("mutate_pointer"), 100);
  for (Inst load : runs.Added(Op::OpLoad))
    EXPECT_EQ(load.word(at::OpLoad::kPointer), shader.id("%set"));
}

}  // namespace
}  // namespace morph
