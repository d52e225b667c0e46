#include <cstdint>
#include <set>
#include <string_view>

#include "passes/operations/edge_constants.h"
#include "passes/operations/table.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.capabilities = R"(OpCapability Int64
                                                   OpCapability Float64
                                                   %glsl = OpExtInstImport "GLSL.std.450")",
                                .globals = R"(%ptr_v2uint = OpTypePointer Function %v2uint
                                              %pair = OpConstantComposite %v2uint %uint_1 %uint_2)",
                                .variables = "%local = OpVariable %ptr_v2uint Function %pair",
                                .body = "OpStore %out %x"};

TEST(InjectOperations, ConnectsItsChainsAndChangesNothing) {
  const PassRuns runs = RunPass("inject_operations", Fixture(kShader), 150);
  EXPECT_GT(runs.Count("inject_operation"), 0);
  EXPECT_GT(runs.Count("wrap_operand_in_select"), 0);
  EXPECT_EQ(runs.Count("mutate_operand"), 0);
}

TEST(InjectOperations, EachOperationIsChosenAndBuildsValidCode) {
  const Fixture shader(kShader);
  std::set<std::string_view> built;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    Context context = shader.context();
    Random random(seed);
    Recording recording;
    PassRun run(context, random, recording, 1000);
    const Inst point = context.module().Functions().front().entry().terminator();
    for (int i = 0; i < 16; ++i) {
      const uint32_t first_new = context.module().inst_bound();
      const auto [operation, result] =
          InjectOperation(run, OperationTable(), point, context.module().none());
      bool has_opcode = result && operation->opcode == Op::OpNop;
      for (uint32_t index = first_new; result && index < context.module().inst_bound(); ++index) {
        has_opcode |= Inst(context.module(), index).Is(operation->opcode);
      }
      if (has_opcode) built.insert(operation->name);
    }
    ASSERT_EQ(Validate(context.module().Write(), context.target()), absl::OkStatus()) << seed;
  }
  for (const Operation& operation : OperationTable())
    EXPECT_THAT(built, testing::Contains(operation.name));
}

TEST(InjectOperations, ConstantsIncludeTheEdges) {
  Fixture shader({});
  Random random(1);
  Recording recording;
  PassRun run(shader.context(), random, recording, 1000);
  const auto bits_drawn = [&](std::string_view type) {
    std::set<uint64_t> bits;
    for (int i = 0; i < 500; ++i)
      bits.insert(EdgeConstant(run, shader[type].AsType()).ConstantBits());
    return bits;
  };
  EXPECT_THAT(bits_drawn("%int"),
              testing::IsSupersetOf<uint64_t>({0, 1, 0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, 16}));
  EXPECT_THAT(bits_drawn("%float"),
              testing::IsSupersetOf<uint64_t>(
                  {0, 0x80000000, 0x3F800000, 0xBF800000, 0x7F7FFFFF, 0x7F800000, 0x7FC00000}));
}

}  // namespace
}  // namespace morph
