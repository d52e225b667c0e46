#include "core/semantics/specialization.h"

#include "core/ir/assembly.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::semantics {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Module Constants() {
  return Module::Parse(Assemble(R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpDecorate %1 SpecId 7
      %int = OpTypeInt 32 1
      %bool = OpTypeBool
      %pair = OpTypeVector %int 2
      %two = OpConstant %int 2
      %minus_two = OpConstant %int -2
      %Pairs = OpTypeArray %pair %two
      %zeros = OpConstantNull %Pairs
      %1 = OpSpecConstant %int 0
      %2 = OpSpecConstantOp %int SDiv %1 %minus_two
      %3 = OpSpecConstantOp %int SDiv %two %1
      %both = OpSpecConstantComposite %pair %1 %2
      %pairs = OpSpecConstantOp %Pairs CompositeInsert %both %zeros 1
      %is_small = OpSpecConstantOp %bool SLessThan %1 %two
      %chosen = OpSpecConstantOp %Pairs Select %is_small %pairs %zeros
      %last = OpSpecConstantOp %pair CompositeExtract %chosen 1
      %first = OpSpecConstantOp %pair CompositeExtract %chosen 0
      %4 = OpSpecConstantOp %pair VectorShuffle %first %last 3 0
      %5 = OpTypeArray %int %2)")
                           .value())
      .value();
}

TEST(Specialization, ComputesOperationsAndFollowsComposites) {
  const Module module = Constants();
  const Specialization constants(module, {{7, -6}});
  EXPECT_THAT(constants.BitsOf(module.def(2)), ElementsAre(3));
  EXPECT_THAT(constants.BitsOf(module.def(4)), ElementsAre(3, 0));
  EXPECT_EQ(Module::Parse(constants.Freeze()).value().type(5).component_count(), 3);
}

TEST(Specialization, KnowsNothingOfADivisionByZero) {
  const Module module = Constants();
  EXPECT_THAT(Specialization(module, {}).BitsOf(module.def(3)), IsEmpty());
  EXPECT_THAT(Specialization(module, {{7, 2}}).BitsOf(module.def(3)), ElementsAre(1));
}

}  // namespace
}  // namespace morph::semantics
