#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>

#include "passes/operations/known_chain.h"
#include "passes/operations/known_operations.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kWideShader = {.capabilities = R"(OpCapability Int8
                                                       OpCapability Int16
                                                       OpCapability Int64
                                                       OpCapability Float16
                                                       OpCapability Float64
                                                       %glsl = OpExtInstImport "GLSL.std.450")",
                                    .body = "OpStore %out %x"};

TEST(AddKnownChains, HidesOperandsAndTiesResultsInEveryWay) {
  const PassRuns runs = RunPass("add_known_chains", Fixture(kWideShader), 400);
  for (const char* kind :
       {"compute_known_value", "tie_known_value", "wrap_operand_in_opaque_identity",
        "replace_opselect_with_conditional_branch"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
  EXPECT_TRUE(std::ranges::any_of(runs.Added(Op::OpSDiv), [](Inst division) {
    const Inst divisor = division.operand(at::OpSDiv::kOperand2);
    return divisor.Is(Op::OpConstant) && divisor.ConstantBits() >> (divisor.type().width() - 1);
  }));
}

TEST(AddKnownChains, TiesToFloatsBoolsAndVectors) {
  for (uint32_t version : {Version(1, 3), Version(1, 4)}) {
    const Fixture shader({.globals = "%v2bool = OpTypeVector %bool 2",
                          .body = R"(%v = OpCompositeConstruct %v2uint %x %y
                                     %w = OpCompositeConstruct %v2uint %y %x
                                     %less = OpULessThan %v2bool %v %w
                                     %any = OpAny %bool %less
                                     %small = OpSelect %uint %any %uint_2 %uint_0
                                     %f = OpConvertUToF %float %small
                                     %r = OpConvertFToU %uint %f
                                     OpStore %out %r)",
                          .version = version});
    const PassRuns runs = RunPass("add_known_chains", shader, 400);
    for (const char* user : {"%less", "%any", "%small", "%r"}) {
      const Id id = Fixture(shader).id(user);
      EXPECT_TRUE(std::ranges::any_of(runs.variants, [&](const Context& variant) {
        return variant.module().def(id).word(0) >= runs.first_new_id;
      })) << user;
    }
  }
}

TEST(AddKnownChains, ReachesEveryOperationAndWidth) {
  const Fixture shader(kWideShader);
  std::set<std::pair<Op, GLSLstd450>> opcodes;
  std::set<std::pair<Op, uint32_t>> widths;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Context context = shader.context();
    Random random(seed);
    Recording recording;
    PassRun run(context, random, recording, 2000);
    const Inst point = context.module().Functions().front().entry().terminator();
    for (int i = 0; i < 16; ++i) {
      const Type scalar = PickScalarType(run);
      const Inst last = AddKnownChain(run, point, i % 2 ? VectorType(run, scalar, 3) : scalar);
      opcodes.emplace(last.opcode(), semantics::Opcode::Of(last).function);
      widths.emplace(last.type().scalar().opcode(), last.type().scalar().width());
    }
    ASSERT_EQ(Validate(context.module().Write(), context.target()), absl::OkStatus()) << seed;
  }
  for (const OperationGroup& group : OperationGroups()) {
    for (semantics::Opcode opcode : group.opcodes) {
      EXPECT_TRUE(opcodes.contains({opcode.core, opcode.function}))
          << static_cast<int>(opcode.core) << " " << opcode.function;
    }
  }
  for (uint32_t width : {8, 16, 32, 64}) {
    EXPECT_TRUE(widths.contains({Op::OpTypeInt, width})) << width;
    EXPECT_EQ(widths.contains({Op::OpTypeFloat, width}), width != 8) << width;
  }
}

}  // namespace
}  // namespace morph
