#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(SecondResults, GoToVariablesAndElements) {
  const Sample sample("second_results");
  EXPECT_TRUE(sample.Feeds(Op::OpVariable, GLSLstd450Modf));
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, GLSLstd450Frexp));
}

}  // namespace
}  // namespace morph::generator
