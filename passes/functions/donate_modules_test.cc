#include <string>

#include "absl/strings/substitute.h"
#include "core/engine/pass.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

using testing::IsEmpty;
using testing::Not;

PassRuns Donate(const ShaderText& donor,
                const ShaderText& recipient = {.body = "OpStore %out %x"}) {
  return RunPass("donate_modules", Fixture(recipient), 80, {Fixture(donor).context().module()});
}

int CountIn(const PassRuns& runs, Op opcode, bool is_livesafe) {
  int count = 0;
  for (const Context& variant : runs.variants) {
    for (Inst inst : variant.module().instructions()) {
      count += inst.Is(opcode) && inst.function().id() >= runs.first_new_id &&
               variant.facts().IsLivesafe(inst.function()) == is_livesafe;
    }
  }
  return count;
}

// With the zeros or ones that it gets for inputs, it divides by zero, shifts too far, indexes out
// of range and never ends.
constexpr ShaderText kReckless = {.globals = R"(%uint_4000 = OpConstant %uint 4000
                                                %uint_999 = OpConstant %uint 999
                                                %array = OpTypeArray %uint %uint_4000
                                                %ptr_array = OpTypePointer Function %array)",
                                  .variables = "%table = OpVariable %ptr_array Function",
                                  .body = R"(OpBranch %header
                                             %header = OpLabel
                                             %i = OpPhi %uint %uint_999 %entry %next %header
                                             %zero = OpISub %uint %x %y
                                             %ratio = OpSDiv %uint %i %zero
                                             %next = OpShiftLeftLogical %uint %ratio %i
                                             %cell = OpAccessChain %ptr_uint %table %i
                                             %far = OpAccessChain %ptr_uint %table %uint_999
                                             OpStore %cell %next
                                             OpStore %far %next
                                             OpStore %out %next
                                             OpLoopMerge %after %header None
                                             OpBranchConditional %true %header %after
                                             %after = OpLabel)"};

TEST(DonateModules, DoesNothingWithoutDonors) {
  EXPECT_THAT(RunPass("donate_modules", Fixture({})).kinds, IsEmpty());
}

TEST(DonateModules, TamesLiveCodeAndCallsWhatItDonates) {
  const PassRuns runs = Donate(kReckless);
  for (Op opcode : {Op::OpSDiv, Op::OpShiftLeftLogical, Op::OpLoopMerge}) {
    EXPECT_GT(CountIn(runs, opcode, true), 0);
    EXPECT_GT(CountIn(runs, opcode, false), 0);
  }
  for (const Context& variant : runs.variants) {
    const Function first(variant.module(), 2);
    EXPECT_THAT(variant.calls().EntryPointsReaching(first), Not(IsEmpty()));
  }
  for (Inst array : runs.Added(Op::OpTypeArray)) EXPECT_LE(array.AsType().component_count(), 8u);
}

TEST(DonateModules, DonatesCalleesToo) {
  const PassRuns runs = Donate({.globals = "%fn_f = OpTypeFunction %uint %ptr_uint",
                                .variables = "%local = OpVariable %ptr_uint Function",
                                .body = "%call = OpFunctionCall %uint %f %local",
                                .functions = R"(%f = OpFunction %uint None %fn_f
                                                %p = OpFunctionParameter %ptr_uint
                                                %f_entry = OpLabel
                                                %value = OpLoad %uint %p
                                                OpReturnValue %value
                                                OpFunctionEnd)"});
  EXPECT_GT(CountIn(runs, Op::OpFunctionCall, true), 0);
  EXPECT_GT(CountIn(runs, Op::OpFunctionCall, false), 0);
}

TEST(DonateModules, KeepsWhatAStageAllowsOnlyInItsDeadCode) {
  constexpr ShaderText kFragment = {.body = R"(%real = OpConvertUToF %float %x
                                               %slope = OpDPdx %float %real
                                               OpKill)",
                                    .is_fragment = true};
  const PassRuns fragment = Donate(kFragment, {.is_fragment = true});
  const PassRuns compute = Donate(kFragment);
  EXPECT_THAT(compute.Added(Op::OpConvertUToF), Not(IsEmpty()));
  for (Op opcode : {Op::OpDPdx, Op::OpKill}) {
    EXPECT_GT(CountIn(fragment, opcode, false), 0);
    EXPECT_EQ(CountIn(fragment, opcode, true), 0);
    EXPECT_EQ(CountIn(compute, opcode, false), 0);
  }
}

TEST(DonateModules, AdaptsADonorOfAnotherVersionAndOtherCapabilities) {
  const PassRuns runs = Donate({.capabilities = R"(OpCapability Int64
                                                   %glsl = OpExtInstImport "GLSL.std.450")",
                                .globals = "%ulong = OpTypeInt 64 0",
                                .body = R"(%wide = OpUConvert %ulong %x
                                           %square = OpIMul %ulong %wide %wide
                                           %least = OpExtInst %uint %glsl UMin %x %y
                                           %pair = OpCompositeConstruct %v2uint %least %y
                                           %either = OpSelect %v2uint %true %pair %pair)",
                                .version = Version(1, 6)},
                               {.version = Version(1, 0)});
  ASSERT_THAT(runs.Added(Op::OpIMul), Not(IsEmpty()));
  EXPECT_EQ(runs.Added(Op::OpIMul).front().type().width(), 32u);
  EXPECT_THAT(runs.Added(Op::OpCompositeConstruct), Not(IsEmpty()));
}

TEST(DonateModules, DonatesToAKernelAndToSpirV16) {
  EXPECT_THAT(Donate(kReckless, EmptyKernel()).Added(Op::OpSDiv), Not(IsEmpty()));
  EXPECT_THAT(Donate(kReckless, {.version = Version(1, 6)}).Added(Op::OpSDiv), Not(IsEmpty()));
}

TEST(DonateModules, LeavesDeadCodeItsUndefinedValuesAndSpecializations) {
  const PassRuns runs = Donate({.globals = R"(%undef = OpUndef %uint
                                              %any = OpSpecConstant %uint 7
                                              %less = OpSpecConstantOp %uint ISub %any %uint_1)",
                                .body = "%sum = OpIAdd %uint %undef %less"});
  EXPECT_GT(runs.Count("add_global_undef"), 0);
  EXPECT_GT(runs.Count("add_spec_constant_op"), 0);
  EXPECT_GT(CountIn(runs, Op::OpIAdd, true), 0);
}

TEST(DonateModules, CutsAHugeFunctionShort) {
  std::string body;
  for (int i = 0; i < 400; ++i) {
    body += absl::Substitute(R"(OpSelectionMerge %merge$0 None
                                OpBranchConditional %true %then$0 %merge$0
                                %then$0 = OpLabel
                                %sum$0 = OpIAdd %uint %x %y
                                OpBranch %merge$0
                                %merge$0 = OpLabel
                             )",
                             i);
  }
  const PassRuns runs = Donate({.body = body});
  const size_t sums = runs.Added(Op::OpIAdd).size() / runs.variants.size();
  EXPECT_GT(sums, 50u);
  EXPECT_LE(sums * 3, CodeAllowance().donated);
}

}  // namespace
}  // namespace morph
