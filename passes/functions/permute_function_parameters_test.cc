#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PermuteFunctionParameters, ReachesBothOrders) {
  Fixture shader({.globals = "%signature = OpTypeFunction %uint %uint %uint",
                  .body = "%call = OpFunctionCall %uint %f %x %y\nOpStore %out %call",
                  .functions = R"(%f = OpFunction %uint None %signature
                                  %a = OpFunctionParameter %uint
                                  %b = OpFunctionParameter %uint
                                  %start = OpLabel
                                  OpReturnValue %a
                                  OpFunctionEnd)"});
  std::set<Id> first_parameters;
  for (const Context& variant : RunPass("permute_function_parameters", shader).variants) {
    first_parameters.insert(variant.module().function(shader.id("%f")).Parameters().front().id());
  }
  EXPECT_THAT(first_parameters, testing::UnorderedElementsAre(shader.id("%a"), shader.id("%b")));
}

}  // namespace
}  // namespace morph
