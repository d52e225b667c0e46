#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(RegisterPressure, CarriesValuesInPhis) {
  const Sample sample("register_pressure");
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpIMul));
}

}  // namespace
}  // namespace morph::generator
