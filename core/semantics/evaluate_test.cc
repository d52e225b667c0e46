#include "core/semantics/evaluate.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ir/assembly.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::semantics {
namespace {

using testing::ElementsAre;
using testing::Optional;

class Evaluating : public testing::Test {
 protected:
  Evaluation Of(Opcode opcode, Type result, const std::vector<Argument>& arguments) const {
    return {*RowOf(opcode), result, arguments, module_.none()};
  }
  Argument Float(float x) const { return {float_, {std::bit_cast<uint32_t>(x)}}; }

  const Module module_ = Module::Parse(Assemble(R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      %1 = OpTypeInt 8 0
      %2 = OpTypeVector %1 2
      %3 = OpTypeFloat 32
      %4 = OpTypeInt 7 0)")
                                           .value())
                             .value();
  const Type byte_ = module_.type(1);
  const Type bytes_ = module_.type(2);
  const Type float_ = module_.type(3);
};

TEST_F(Evaluating, GivesBitsOnlyIfEveryDriverMustHaveThem) {
  EXPECT_THAT(Of(Op::OpSDiv, bytes_, {{bytes_, {249, 9}}, {bytes_, {2, 253}}}).Exactly(),
              Optional(ElementsAre(253, 253)));
  EXPECT_THAT(Of(Op::OpFMul, float_, {Float(1.5), Float(4)}).Exactly(),
              Optional(ElementsAre(std::bit_cast<uint32_t>(6.0F))));
  EXPECT_EQ(Of(Op::OpFDiv, float_, {Float(1), Float(3)}).Exactly(), std::nullopt);
  EXPECT_EQ(Of(Op::OpSMod, byte_, {{byte_, {6}}, {byte_, {253}}}).Exactly(), std::nullopt);
  EXPECT_EQ(Of(Op::OpIAdd, byte_, {{byte_, {6}}, {byte_}}).Exactly(), std::nullopt);
  const Type odd = module_.type(4);
  EXPECT_EQ(Of(Op::OpNot, odd, {{odd, {1}}}).Exactly(), std::nullopt);
}

TEST_F(Evaluating, TellsPoisonFromUndefinedBehaviour) {
  const auto shifted =
      Of(Op::OpShiftLeftLogical, bytes_, {{bytes_, {1, 1}}, {bytes_, {7, 8}}}).Run();
  EXPECT_EQ(shifted.value()[0].doubts, 0);
  EXPECT_TRUE(IsPoison(shifted.value()[1].doubts));
  EXPECT_FALSE(Of(Op::OpUDiv, byte_, {{byte_, {1}}, {byte_, {0}}}).Run().has_value());
  EXPECT_FALSE(Of(Op::OpConvertFToU, byte_, {Float(256)}).Run().has_value());
}

TEST_F(Evaluating, KnowsWhenTheKnownOperandsAloneKeepItInItsDomain) {
  const Domain& domain = RowOf(Op::OpSDiv)->domain;
  const auto is_safe_divisor = [&](uint64_t bits) {
    return Of(Op::OpSDiv, byte_, {{byte_}, {byte_, {bits}}}).IsInside(domain);
  };
  EXPECT_TRUE(is_safe_divisor(253));
  EXPECT_FALSE(is_safe_divisor(255));
  EXPECT_FALSE(is_safe_divisor(0));
}

TEST_F(Evaluating, FindsEveryValueInASafeRangeInsideItsDomain) {
  for (const Row& row : Table()) {
    if (row.domain.is_whole) continue;
    for (const Domain& domain : DomainsOf(row, module_, module_.none())) {
      if (domain.safe_ranges == nullptr) continue;
      const SmallVector<OperandRange> ranges = domain.safe_ranges(8, 1);
      for (uint64_t both = 0; both < 0x10000; both += 7) {
        const uint64_t bits[] = {both & 0xFF, both >> 8};
        const bool is_guarded = std::ranges::all_of(ranges, [&](const OperandRange& range) {
          return bits[range.position] <= range.most && bits[range.position] >= range.excludes_zero;
        });
        if (!is_guarded) continue;
        ASSERT_TRUE(
            Of(row.opcode, byte_, {{byte_, {bits[0]}}, {byte_, {bits[1]}}}).IsInside(domain))
            << OpToString(row.opcode.core) << " of " << bits[0] << " and " << bits[1];
      }
    }
  }
}

TEST(Table, HasOneRowForEachOpcodeAndATestForEachDomainThatIsEnforced) {
  for (const Row& row : Table()) {
    EXPECT_EQ(RowOf(row.opcode), &row);
    if (row.domain.operands == 0 || row.domain.outside == Outside::kNotFinite) continue;
    EXPECT_NE(row.domain.test, nullptr);
    EXPECT_STRNE(row.domain.violation, "");
  }
  EXPECT_EQ(RowOf(Op::OpLoad), nullptr);
  EXPECT_EQ(RowOf(Op::OpExtInst), nullptr);
  EXPECT_EQ(RowOf(Op::Max), nullptr);
}

}  // namespace
}  // namespace morph::semantics
