#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(SplitConstants, UsesAKnownUniformOfAnotherValue) {
  Fixture shader({.annotations = R"(OpDecorate %Known Block
                                    OpMemberDecorate %Known 0 Offset 0
                                    OpDecorate %known DescriptorSet 0
                                    OpDecorate %known Binding 1)",
                  .globals = R"(%Known = OpTypeStruct %uint
                                %ptr_Known = OpTypePointer Uniform %Known
                                %known = OpVariable %ptr_Known Uniform)",
                  .body = "%all = OpLoad %Known %known \n OpStore %out %uint_2"});
  shader.Given(
      "constant_uniform_fact { uniform_buffer_element_descriptor { binding: 1 index: 0 } "
      "constant_word: 77 }");
  const PassRuns runs = RunPass("split_constants", shader);
  EXPECT_GT(runs.Count("split_constant"), 0);
  EXPECT_GT(runs.Count("replace_constant_with_uniform"), 0);
}

}  // namespace
}  // namespace morph
