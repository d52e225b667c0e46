#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddLocalVariables, AddsZeroedIrrelevantVariablesAtEveryWidth) {
  Fixture shader({.capabilities = "OpCapability Int64", .globals = R"(%ulong = OpTypeInt 64 0
                                      %pair = OpTypeArray %ulong %uint_2
                                      %Nested = OpTypeStruct %pair %v2uint
                                      %runtime = OpTypeRuntimeArray %uint)"});
  const PassRuns runs = RunPass("add_local_variables", shader);
  std::set<Op> kinds;
  for (const Context& variant : runs.variants) {
    for (Inst inst : variant.module().Functions().front().entry().instructions()) {
      if (!inst.IsVariable()) break;
      EXPECT_TRUE(variant.facts().HasIrrelevantPointee(inst));
      kinds.insert(inst.type().pointee().opcode());
    }
  }
  EXPECT_THAT(kinds,
              testing::UnorderedElementsAre(Op::OpTypeBool, Op::OpTypeInt, Op::OpTypeFloat,
                                            Op::OpTypeVector, Op::OpTypeArray, Op::OpTypeStruct));
  for (Inst constant : runs.Added(Op::OpConstant)) {
    EXPECT_EQ(constant.ConstantBits(), 0u);
    EXPECT_NE(constant.type_id(), shader.id("%uint")) << "%uint_0 is there to be used";
  }
}

TEST(AddLocalVariables, KeepsToABudgetOfMemory) {
  const Fixture shader(
      {.globals = "%length = OpConstant %uint 256\n%large = OpTypeArray %uint %length"});
  for (const Context& variant : RunPass("add_local_variables", shader, 400).variants) {
    uint32_t scalars = 0;
    for (Inst inst : variant.module().Functions().front().entry().instructions()) {
      if (inst.IsVariable()) scalars += variant.TraitsOf(inst.type().pointee()).size;
    }
    EXPECT_THAT(scalars, testing::AllOf(testing::Gt(3000u), testing::Le(4096u)));
  }
}

}  // namespace
}  // namespace morph
