#include <bit>
#include <cmath>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

constexpr double kUlpOfOne = 0x1p-23;

Sections Mode(const std::string& mode) { return {.modes = "OpExecutionMode %main " + mode}; }

double ToleranceOf(std::string_view body, const Sections& sections = {}) {
  return Interpreter().Run(AssemblyCase(body, sections)).outputs.at(0).tolerances.at(0).error;
}

// The bits of a 32-bit result, whatever the doubts about them.
uint32_t BitsOf(std::string_view body, const Sections& sections = {}) {
  uint32_t bits = 0;
  std::memcpy(&bits, Interpreter().Run(AssemblyCase(body, sections)).outputs.at(0).bytes.data(), 4);
  return bits;
}

std::string Glsl(const std::string& type, const std::string& call) {
  return Evaluate(absl::StrCat("OpExtInst %", type, " %glsl ", call));
}

TEST(Floats, OnlyAResultThatIsRoundedHasATolerance) {
  EXPECT_EQ(Evaluate("OpFAdd %f32x2 %f32x2_1p5_16777216 %f32x2_2_1"), "3.5 1.67772e+07~");
  EXPECT_EQ(Evaluate("OpFAdd %f16x2 %f16x2_1024_2048 %f16x2_1_3"), "1025 2052~");
  EXPECT_EQ(Evaluate("OpFAdd %f64x2 %f64x2_16777216_1e30 %f64x2_1_1"), "1.67772e+07 1e+30~");
  EXPECT_EQ(Evaluate("OpFMul %f32x2 %f32x2_3_0p1 %f32x2_5_3"), "15 0.3~");
  EXPECT_EQ(Evaluate("OpFMul %f64x2 %f64x2_3_0p1 %f64x2_5_3"), "15 0.3~");
  EXPECT_EQ(Evaluate("OpConvertUToF %f32x2 %u32x2_16777216_16777217"), "1.67772e+07 1.67772e+07~");
  EXPECT_EQ(Evaluate("OpConvertSToF %f64 %i64_n9007199254740993"), "-9.0072e+15~");
  EXPECT_EQ(Evaluate("OpFConvert %f16x2 %f32x2_0p5_0p1"), "0.5 0.0999756~");
}

TEST(Floats, TolerancesFollowVulkan) {
  using testing::AllOf;
  using testing::Ge;
  using testing::Le;
  const auto is_ulps = [](double ulps) {
    return AllOf(Ge(ulps * kUlpOfOne), Le((ulps + 2) * kUlpOfOne));
  };
  EXPECT_THAT(ToleranceOf("OpFDiv %f32 %f32_3 %f32_3"), is_ulps(2.5));
  EXPECT_THAT(ToleranceOf("OpExtInst %f32 %glsl InverseSqrt %f32_1"), is_ulps(2));
  EXPECT_THAT(ToleranceOf("OpExtInst %f32 %glsl Exp2 %f32_4") / 16, is_ulps(3 + 2 * 4));
  EXPECT_NEAR(ToleranceOf("OpExtInst %f32 %glsl Log2 %f32_1"), 0x1p-21, 0x1p-30);
  EXPECT_NEAR(ToleranceOf("OpExtInst %f32 %glsl Sin %f32_1"), 0x1p-11, 0x1p-20);
  EXPECT_NEAR(ToleranceOf("OpExtInst %f32 %glsl Atan %f32_1"), 0.785398 * 4096 * kUlpOfOne, 1e-6);
}

TEST(Floats, CancellationKeepsTheErrorOfTheOperands) {
  const double third = ToleranceOf("OpFDiv %f32 %f32_3001 %f32_3");
  EXPECT_GE(ToleranceOf("%q = OpFDiv %f32 %f32_3001 %f32_3\n%r = OpFSub %f32 %q %f32_1000"), third);
}

TEST(Floats, RegroupingIsAllowedForUnlessForbidden) {
  const std::string sum = "%d = OpFSub %f32 %f32_1e8 %f32_1e8\n%e = OpFAdd %f32 %d %f32_0\n";
  const std::string small =
      "%d = OpFSub %f32 %f32_16777218 %f32_16777216\n%r = OpFAdd %f32 %d %f32_0p5";
  EXPECT_EQ(Evaluate(small), "2.5~");
  EXPECT_EQ(
      Evaluate(small, {.decorations = "OpDecorate %d NoContraction\nOpDecorate %r NoContraction"}),
      "2.5");
  EXPECT_GE(ToleranceOf(sum + "%r = OpFAdd %f32 %e %f32_1"), 1);
  EXPECT_GE(ToleranceOf("OpDot %f32 %f32x3_1e8_n1e8_1 %f32x3_1_1_1"), 1);
}

TEST(Floats, AProductNearOverflowIsFragile) {
  EXPECT_EQ(Evaluate("OpFMul %f32x2 %f32x2_1e30_1e36 %f32x2_0p001_0p001"), "1e+27~ 1e+33?");
}

TEST(Floats, ASumThatOverflowsInAnotherOrderIsFragile) {
  const std::string sum = R"(
      %d = OpFSub %f16x2 %f16x2_32768_1024 %f16x2_32768_1024
      %r = OpFAdd %f16x2 %d %f16x2_32768_1024)";
  EXPECT_EQ(Evaluate(sum), "32768? 1024");
  EXPECT_EQ(
      Evaluate(sum, {.decorations = "OpDecorate %d NoContraction\nOpDecorate %r NoContraction"}),
      "32768 1024");
  EXPECT_EQ(Evaluate("OpFAdd %f16 %f16_32768 %f16_16384"), "49152");
  // As 0.5 * (c + c).
  EXPECT_EQ(
      Evaluate("%m = OpFMul %f16x2 %f16x2_0p5_0p5 %f16x2_40000_100\n%r = OpFAdd %f16x2 %m %m"),
      "40000? 100");
  // As a * 4 - a * 4.
  EXPECT_EQ(Evaluate(R"(
      %d = OpFSub %f16x2 %f16x2_16384_16 %f16x2_16384_16
      %r = OpFMul %f16x2 %d %f16x2_4_4)"),
            "0? 0");
}

TEST(Floats, IdentitiesChangeNeitherBitsNorTolerance) {
  const std::string third = "%q = OpFDiv %f32 %f32_1 %f32_3\n";
  const std::string plain = third + "%r = OpCopyObject %f32 %q";
  const std::string padded = third + R"(
      %a = OpFMul %f32 %q %f32_1
      %b = OpFSub %f32 %a %f32_0
      %c = OpBitcast %u32 %b
      %d = OpBitcast %f32 %c
      %e = OpFNegate %f32 %d
      %r = OpFNegate %f32 %e)";
  EXPECT_EQ(BitsOf(padded), std::bit_cast<uint32_t>(1.0F / 3));
  EXPECT_EQ(ToleranceOf(padded), ToleranceOf(plain));
}

TEST(Floats, SpecialValuesAreFragileUnlessPreserved) {
  const Sections preserve = Mode("SignedZeroInfNanPreserve 32");
  EXPECT_EQ(Evaluate("OpFAdd %f32 %f32_inf %f32_1"), "inf?");
  // x + -x may become 0, unless the sum is NoContraction too.
  EXPECT_EQ(Evaluate("OpFAdd %f32 %f32_inf %f32_1", preserve), "inf?");
  Sections precise = preserve;
  precise.decorations = "OpDecorate %r NoContraction";
  EXPECT_EQ(Evaluate("OpFAdd %f32 %f32_inf %f32_1", precise), "inf");
  EXPECT_EQ(Evaluate("OpIsNan %bool %f32_nan"), "1?");
  EXPECT_EQ(Evaluate("OpFOrdNotEqual %bool %f32_nan %f32_1", preserve), "0");
  EXPECT_EQ(Evaluate("OpFUnordLessThan %bool %f32_nan %f32_1", preserve), "1");
  EXPECT_EQ(Evaluate("OpExtInst %f32 %glsl NMin %f32_nan %f32_1", preserve), "1?");
  const Sections no_fast_math = {.decorations = "OpDecorate %r FPFastMathMode None"};
  EXPECT_EQ(Evaluate("OpExtInst %f32 %glsl NMin %f32_nan %f32_1", no_fast_math), "1");
  EXPECT_EQ(Evaluate("OpExtInst %f32 %glsl FMin %f32_nan %f32_1", no_fast_math), "1?");
  const std::string sign = R"(
      %z = OpFMul %f32 %f32_n1 %f32_0
      %b = OpBitcast %u32 %z
      %r = OpShiftRightLogical %u32 %b %u32_31)";
  EXPECT_EQ(Evaluate(sign), "1?");
  EXPECT_EQ(Evaluate(sign, preserve), "1?");
  precise.decorations = "OpDecorate %z NoContraction";
  EXPECT_EQ(Evaluate(sign, precise), "1");
}

// Drivers turn float(int(x)) into trunc(x), which keeps the sign.
TEST(Floats, EvenAConvertedZeroMayHaveEitherSign) {
  EXPECT_EQ(ToleranceOf("%i = OpConvertFToS %i32 %f32_n0p5\n%r = OpConvertSToF %f32 %i"), 0);
}

TEST(Floats, DenormalsMayBeFlushed) {
  const std::string product = "OpFMul %f16 %f16_0p00390625 %f16_0p00390625";
  EXPECT_GE(ToleranceOf(product), 0x1p-16);
  EXPECT_EQ(Evaluate(product, Mode("DenormPreserve 16")), "1.52588e-05");
  EXPECT_EQ(Evaluate(product, Mode("DenormFlushToZero 16")), "0~");
}

TEST(Floats, RoundTowardZeroWhenAsked) {
  const std::string sum = "OpFAdd %f32 %f32_16777216 %f32_3";
  EXPECT_EQ(BitsOf(sum), std::bit_cast<uint32_t>(16777220.0F));
  EXPECT_EQ(BitsOf(sum, Mode("RoundingModeRTZ 32")), std::bit_cast<uint32_t>(16777218.0F));
}

TEST(Floats, RelaxedPrecisionIsThatOfSixteenBits) {
  const Sections relaxed = {.decorations = "OpDecorate %r RelaxedPrecision"};
  EXPECT_EQ(Evaluate("OpFAdd %f32x3 %f32x3_1_4096_20000 %f32x3_2_1_0", relaxed), "3 4097~ 20000?");
  EXPECT_EQ(Evaluate("OpIAdd %i32x2 %i32x2_n32767_32767 %i32x2_n1_1", relaxed), "-32768 32768?");
}

TEST(Floats, ADecisionWithinTheErrorIsFragile) {
  const std::string two = "%q = OpFDiv %f32 %f32_6 %f32_3\n%r = ";
  EXPECT_EQ(Evaluate(two + "OpFOrdLessThan %bool %q %f32_2"), "0?");
  EXPECT_EQ(Evaluate(two + "OpFOrdLessThan %bool %q %f32_2p001"), "1");
  EXPECT_EQ(Evaluate("OpFOrdLessThan %bool %f32_2 %f32_2"), "0");
  EXPECT_EQ(Evaluate(two + "OpConvertFToS %i32 %q"), "2?");
  EXPECT_EQ(Evaluate(two + "OpExtInst %f32 %glsl Floor %q"), "2?");
  EXPECT_EQ(Evaluate(two + "OpExtInst %f32 %glsl RoundEven %q"), "2");
  EXPECT_EQ(Evaluate(two + "OpExtInst %f32 %glsl FMin %q %f32_1"), "1");
  EXPECT_EQ(Evaluate("OpFMod %f32x3 %f32x3_n7_7_6 %f32x3_3_n3_3"), "2 -2 0?");
  EXPECT_EQ(Evaluate("OpFRem %f32x2 %f32x2_n7_1 %f32x2_3_0"), "-1 _");
}

TEST(Floats, AConversionOutOfRangeIsUndefinedBehaviour) {
  EXPECT_EQ(Evaluate("OpConvertFToS %i8x2 %f32x2_n128p9_127p9"), "-128 127");
  EXPECT_EQ(Evaluate("OpConvertFToU %u32 %f32_n0p5"), "0");
  for (const char* conversion :
       {"OpConvertFToS %i8 %f32_128", "OpConvertFToS %i8 %f32_nan", "OpConvertFToU %u32 %f32_n1",
        "OpConvertFToU %u32 %f32_4294967296"}) {
    EXPECT_THAT(Evaluate(conversion), IsUndefinedBehaviour("a conversion out of range"));
  }
  EXPECT_EQ(Evaluate("OpConvertFToU %u64 %f64_1e19"), "10000000000000000000");
}

TEST(Glsl, CommonFunctions) {
  EXPECT_EQ(Glsl("f32x3", "Round %f32x3_1p4_2p5_n1p6"), "1 2? -2");
  EXPECT_EQ(Glsl("f32x2", "Fract %f32x2_1p25_n1p25"), "0.25 0.75");
  EXPECT_EQ(Glsl("f32x3", "FSign %f32x3_n3_0_2"), "-1 0 1");
  EXPECT_EQ(Glsl("f32", "FMix %f32_2 %f32_6 %f32_0p25"), "3");
  EXPECT_EQ(Glsl("f32x2", "Step %f32x2_1_1 %f32x2_0_1"), "0 1");
  EXPECT_EQ(Glsl("f32x3", "SmoothStep %f32x3_0_0_2 %f32x3_4_4_1 %f32x3_1_9_1"), "0.15625~ 1 _");
  EXPECT_EQ(Glsl("f32x2", "FClamp %f32x2_5_5 %f32x2_0_4 %f32x2_3_3"), "3 _");
  EXPECT_EQ(Glsl("f32", "Fma %f32_2 %f32_3 %f32_4"), "10");
  EXPECT_EQ(Glsl("f32x3", "Ldexp %f32x3_1p5_1_1 %i32x3_3_n2000000000_129"), "12 0 _");
}

TEST(Glsl, FrexpAndModfWriteThroughTheirPointers) {
  EXPECT_EQ(RunGlsl("int e; o[0] = frexp(zero + 12.0, e); o[1] = e; o[2] = modf(o[0] - 3.0, o[3]);",
                    {.outputs = 4, .type = "float"}),
            "0.75 4 -0.25 -2");
  EXPECT_EQ(Evaluate(R"(
      %v = OpVariable %pointer Function
      %m = OpExtInst %f32 %glsl Modf %f32_2p5 %v
      %w = OpLoad %f32 %v
      %r = OpCompositeConstruct %f32x2 %m %w)",
                     {.globals = "%pointer = OpTypePointer Function %f32"}),
            "0.5 2");
}

TEST(Glsl, ElementaryFunctions) {
  EXPECT_EQ(Glsl("f32x3", "Sqrt %f32x3_0_2_n1"), "0 1.41421~ _");
  EXPECT_EQ(Glsl("f32x4", "Pow %f32x4_2_0_0_n2 %f32x4_10_2_0_2"), "1024~ 0~ _ _");
  EXPECT_EQ(Glsl("f32x2", "Log %f32x2_10_0"), "2.30259~ _");
  EXPECT_EQ(Glsl("f32", "Exp %f32_1"), "2.71828~");
  EXPECT_EQ(Glsl("f32x2", "Cos %f32x2_1_4"), "0.540302~ -0.653644?");
  EXPECT_EQ(Glsl("f32", "Tan %f32_1"), "1.55741~");
  EXPECT_EQ(Glsl("f32x2", "Asin %f32x2_0p5_2"), "0.523599~ _");
  EXPECT_EQ(Glsl("f32", "Acos %f32_0p5"), "1.0472~");
  EXPECT_EQ(Glsl("f32x2", "Atan2 %f32x2_1_0 %f32x2_n1_0"), "2.35619~ _");
  EXPECT_EQ(Glsl("f32", "Tanh %f32_1"), "0.761594~");
  EXPECT_EQ(Glsl("f32", "Asinh %f32_1"), "0.881374~");
  EXPECT_EQ(Glsl("f32x2", "Acosh %f32x2_2_0p5"), "1.31696~ _");
  EXPECT_EQ(Glsl("f32x2", "Atanh %f32x2_0p5_1"), "0.549306~ _");
  EXPECT_EQ(Glsl("f32", "Radians %f32_180"), "3.14159~");
}

TEST(Glsl, Packing) {
  EXPECT_EQ(Glsl("u32", "PackUnorm4x8 %f32x4_1_0p2_n1_0"), absl::StrCat(0x33FF));
  EXPECT_EQ(Glsl("u32", "PackUnorm4x8 %f32x4_0p5_0_0_0"), "128?");
  EXPECT_EQ(Glsl("u32", "PackSnorm2x16 %f32x2_n1_1"), absl::StrCat(0x7FFF8001));
  EXPECT_EQ(Glsl("u32", "PackHalf2x16 %f32x2_1_n2"), absl::StrCat(0xC0003C00));
  EXPECT_EQ(Glsl("u32", "PackHalf2x16 %f32x2_0p1_0"), absl::StrCat(0x2E66, "?"));
  EXPECT_EQ(Glsl("f32x2", "UnpackHalf2x16 %u32_0xC0003C00"), "1 -2");
  EXPECT_EQ(Glsl("f32x4", "UnpackSnorm4x8 %u32_0x80007F"), "1~ 0 -1 0");
}

TEST(LinearAlgebra, Products) {
  const std::string m = " %f32x2x3_1_2_3_4_5_6";
  EXPECT_EQ(Evaluate("OpMatrixTimesVector %f32x2" + m + " %f32x3_1_10_100"), "531 642");
  EXPECT_EQ(Evaluate("OpVectorTimesMatrix %f32x3 %f32x2_1_10" + m), "21 43 65");
  EXPECT_EQ(Evaluate("OpMatrixTimesMatrix %f32x2x3 %f32x2x2_0_1_10_0" + m), "20 1 40 3 60 5");
  EXPECT_EQ(Evaluate("OpMatrixTimesScalar %f32x2x3" + m + " %f32_2"), "2 4 6 8 10 12");
  EXPECT_EQ(Evaluate("OpOuterProduct %f32x2x3 %f32x2_1_2 %f32x3_1_10_100"), "1 2 10 20 100 200");
  EXPECT_EQ(Evaluate("OpTranspose %f32x3x2" + m), "1 3 5 2 4 6");
}

TEST(LinearAlgebra, GeometryAndInverses) {
  EXPECT_EQ(Glsl("f32", "Distance %f32x2_4_6 %f32x2_1_2"), "5~");
  EXPECT_EQ(Glsl("f32x2", "Normalize %f32x2_3_4"), "0.6~ 0.8~");
  EXPECT_EQ(Glsl("f32x3", "Cross %f32x3_1_2_3 %f32x3_4_5_6"), "-3 6 -3");
  EXPECT_EQ(Glsl("f32x2", "Reflect %f32x2_1_n2 %f32x2_0_1"), "1 2");
  EXPECT_EQ(Glsl("f32x2", "Refract %f32x2_0p6_n0p8 %f32x2_0_1 %f32_0p5"), "0.3 -0.953939~");
  EXPECT_EQ(Glsl("f32x2", "Refract %f32x2_0p6_n0p8 %f32x2_0_1 %f32_2"), "0 0");
  EXPECT_EQ(Glsl("f32x2", "FaceForward %f32x2_1_2 %f32x2_1_0 %f32x2_1_0"), "-1 -2");
  EXPECT_EQ(Glsl("f32", "Determinant %f32x3x3_2_0_1_1_3_2_1_1_4"), "18");
  EXPECT_EQ(Glsl("f32x2x2", "MatrixInverse %f32x2x2_1_2_3_4"), "-2~ 1~ 1.5~ -0.5~");
  EXPECT_EQ(Glsl("f32x2x2", "MatrixInverse %f32x2x2_1_2_2_4"), "_ _ _ _");
}

}  // namespace
}  // namespace morph
