#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PermuteFunctionVariables, PutsEachVariableFirstSometimes) {
  Fixture shader({.variables = R"(%a = OpVariable %ptr_uint Function
                                  %b = OpVariable %ptr_uint Function
                                  %c = OpVariable %ptr_uint Function)"});
  std::set<Id> firsts;
  for (uint32_t steps = 1; steps <= 4; ++steps) {
    for (const Context& variant : RunPass("permute_function_variables", shader, steps).variants) {
      firsts.insert(variant.module().def(shader.id("%entry")).next().id());
    }
  }
  EXPECT_EQ(firsts.size(), 3u);
}

}  // namespace
}  // namespace morph
