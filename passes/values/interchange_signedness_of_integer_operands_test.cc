#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(InterchangeSignednessOfIntegerOperands, ChangesOnlyOperandsThatTakeEitherSign) {
  const Fixture product({.body = "%r = OpIMul %uint %x %uint_2\nOpStore %out %r"});
  EXPECT_GT(RunPass("interchange_signedness_of_integer_operands", product)
                .Count("replace_id_with_synonym"),
            0);
  EXPECT_THAT(RunPass("interchange_signedness_of_integer_operands",
                      Fixture({.body = "%r = OpUDiv %uint %x %uint_2"}))
                  .kinds,
              testing::IsEmpty());
}

}  // namespace
}  // namespace morph
