// What a driver may make of a float expression by rearranging it, and what it may not.

#include <cmath>
#include <cstdint>
#include <string>

#include "absl/strings/str_format.h"
#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

// `x`, `y` and `z` hold the operands, where glslang cannot fold them.
Outcome RunOn(const std::string& body, double x, double y, double z) {
  return Interpreter().Run(GlslCase(
      absl::StrFormat("float u = zero, x = u + %.9g, y = u + %.9g, z = u + %.9g;", x, y, z) + body,
      {.type = "float", .globals = "shared float s;"}));
}

std::string Spelt(const std::string& body, double x, double y, double z) {
  return Spell(RunOn(body, x, y, z), kFloats);
}

bool Allows(const std::string& body, float x, float y, float z, float drivers) {
  const Output output = RunOn(body, x, y, z).outputs.at(0);
  const double error = output.tolerances.empty() ? 0 : output.tolerances.at(0).error;
  return std::fabs(ValuesOf<float>(output.bytes)[0] - drivers) <= error;
}

TEST(Regrouping, ACancellationIsRememberedThroughWhatADriverSeesThrough) {
  constexpr float kX = 4096.5, kY = 4096, kZ = 0.1;
  const float regrouped = (kX + kZ) - kY;
  for (const char* body : {"o[0] = (x - y) + z;", "o[0] = mod(x, 1024.0) + z;",
                           "o[0] = fract(x) + z;", "o[0] = (u == 0 ? x - y : u) + z;",
                           "o[0] = min(x - y, 3.0) + z;", "o[0] = (x - y) * (u + 1) + z;",
                           "s = x - y; o[0] = s + z;", "o[0] = fma(x, u + 1, -y) + z;"}) {
    EXPECT_TRUE(Allows(body, kX, kY, kZ, regrouped)) << body;
    EXPECT_FALSE(Allows(body, kX, kY, kZ, 0.7F)) << body;
  }
  EXPECT_TRUE(Allows("o[0] = (x - y) * z;", kX, kY, kZ, kX * kZ - kY * kZ));
  EXPECT_TRUE(Allows("o[0] = (x - y) / z;", kX, kY, 3, kX / 3 - kY / 3));
}

TEST(Regrouping, AConditionAsANumberMayBeOneMinusItsOpposite) {
  constexpr float kZ = 0.3;
  for (const char* body :
       {"o[0] = step(y, x) + z;", "o[0] = float(x > y) + z;", "o[0] = float(int(x > y)) + z;",
        "o[0] = sign(x - x) + z;", "float c = 0; if (x > y) c = 1; o[0] = c + z;",
        "o[0] = z - mix(vec2(0), vec2(-1), bvec2(x > y)).y;"}) {
    EXPECT_TRUE(Allows(body, 1, 2, kZ, (kZ + 1) - 1)) << body;
    EXPECT_FALSE(Allows(body, 1, 2, kZ, 0.3001F)) << body;
  }
  EXPECT_EQ(Spelt("float sum = 0; sum += z; o[0] = sum;", 1, 2, kZ), "0.3");
  EXPECT_EQ(Spelt("o[0] = step(y, x) + z;", 1, 2, 5), "5");
}

TEST(Regrouping, ASumThatIsExactOnlyInOurOrderHasATolerance) {
  EXPECT_TRUE(Allows("o[0] = (x + y) + z;", 0.5, 0.5, 0x1p23, 0x1p23));
  EXPECT_EQ(Spelt("o[0] = (x - y) * z + x;", 1000.5, 1000, 3), "1002");
}

TEST(Regrouping, AComparisonMayHaveATermMovedAcross) {
  EXPECT_EQ(Spelt("o[0] = float(x - y < z);", 4096.5, 4096, 0.50001), "1?");
  EXPECT_EQ(Spelt("o[0] = float(x - y < z);", 4096.5, 4096, 0.6), "1");
  EXPECT_EQ(Spelt("o[0] = float(x - y == 0);", 0.1, 0.1, 0), "1");
}

TEST(Regrouping, LargeFactorsMayMeetAndSoMaySmallOnes) {
  EXPECT_EQ(Spelt("o[0] = x * y * x * y * z;", 1e-25, 1e25, 2), "2?");
  EXPECT_EQ(Spelt("o[0] = x / y / x / y;", 1e25, 1e-3, 0).back(), '~');
  EXPECT_TRUE(Allows("o[0] = x * y * z;", 1e-25, 1e20, 1e-25, 0));
  EXPECT_EQ(Spelt("o[0] = x * y * z;", 0x1p-40, 0x1p40, 3), "3");
}

TEST(Precise, ASumIsOneOfTwoNeighboursOrTheOneThatTheModeNames) {
  const std::string whole =
      "%s = OpFAdd %f32 %f32_2p25 %f32_12582912\n%r = OpFSub %f32 %s %f32_12582912";
  const std::string precise = "OpDecorate %s NoContraction\nOpDecorate %r NoContraction";
  const Tolerance tolerance = Interpreter()
                                  .Run(AssemblyCase(whole, {.decorations = precise}))
                                  .outputs.at(0)
                                  .tolerances.at(0);
  EXPECT_NEAR(tolerance.error, 1, 1e-3);
  EXPECT_EQ(tolerance.step, 1);
  const std::string to_even = "OpExecutionMode %main RoundingModeRTE 32";
  EXPECT_EQ(Evaluate(whole, {.modes = to_even, .decorations = precise}), "2");
  EXPECT_EQ(Evaluate(whole, {.modes = to_even}), "2~");
  EXPECT_EQ(Evaluate(whole, {.modes = to_even,
                             .decorations = "OpDecorate %s FPFastMathMode NSZ\n"
                                            "OpDecorate %r FPFastMathMode NSZ"}),
            "2");
}

TEST(FloatControls, CoverOnlyTheInstructionsThatVulkanLists) {
  const Sections specials = {.modes = "OpExecutionMode %main SignedZeroInfNanPreserve 32",
                             .decorations = "OpDecorate %z NoContraction"};
  const auto sign_of = [&](const std::string& operation) {
    return Evaluate(
        "%z = " + operation + "\n%b = OpBitcast %u32 %z\n%r = OpShiftRightLogical %u32 %b %u32_31",
        specials);
  };
  EXPECT_EQ(sign_of("OpFMul %f32 %f32_n1 %f32_0"), "1");
  EXPECT_EQ(sign_of("OpExtInst %f32 %glsl Ceil %f32_n0p5"), "1?");
  EXPECT_EQ(sign_of("OpFRem %f32 %f32_n0 %f32_1"), "1?");
  const Sections denormals = {.modes = "OpExecutionMode %main DenormPreserve 32"};
  EXPECT_EQ(Evaluate("OpExtInst %f32 %glsl FSign %f32_1en40", denormals), "1");
  EXPECT_EQ(Evaluate("OpExtInst %f32 %glsl Ceil %f32_1en40", denormals), "1?");
}

TEST(RelaxedPrecision, ReachesOperandsParametersAndMembers) {
  const Sections relaxed = {.decorations = "OpDecorate %r RelaxedPrecision"};
  EXPECT_EQ(Evaluate("OpShiftRightLogical %u32x3 %u32x3_0x123456_0x3456_1 %u32x3_8_8_16", relaxed),
            "4660? 52 0?");
  EXPECT_EQ(Evaluate("OpBitwiseAnd %u32 %u32_0x123456 %u32_0xFF", relaxed), "86");
  EXPECT_EQ(Evaluate("OpULessThan %bool %u32_0x10000 %u32_1", relaxed), "0?");
  EXPECT_EQ(Evaluate("OpBitCount %i32x2 %i32x2_7_n1", relaxed), "3 32?");
  const Sections member = {.decorations = "OpMemberDecorate %Pair 1 RelaxedPrecision",
                           .globals = R"(%Pair = OpTypeStruct %f32 %f32
                    %tenths = OpConstantComposite %Pair %f32_0p1 %f32_0p1
                    %pointer = OpTypePointer Private %Pair
                    %pair = OpVariable %pointer Private %tenths)"};
  EXPECT_EQ(Evaluate(R"(%both = OpLoad %Pair %pair
                        %a = OpCompositeExtract %f32 %both 0
                        %b = OpCompositeExtract %f32 %both 1
                        %r = OpCompositeConstruct %f32x2 %a %b)",
                     member),
            "0.1 0.1~");
  for (const std::string id : {"%same", "%p"}) {
    EXPECT_EQ(Evaluate("OpFunctionCall %f32 %same %f32_0p1",
                       {.decorations = "OpDecorate " + id + " RelaxedPrecision",
                        .globals = "%signature = OpTypeFunction %f32 %f32",
                        .functions = R"(%same = OpFunction %f32 None %signature
                                        %p = OpFunctionParameter %f32
                                        %start = OpLabel
                                        OpReturnValue %p
                                        OpFunctionEnd)"}),
              "0.1~");
  }
}

}  // namespace
}  // namespace morph
