#include <cstdint>
#include <string>

#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

TEST(Integers, WrapAtTheirWidth) {
  EXPECT_EQ(Evaluate("OpIAdd %u8x2 %u8x2_200_1 %u8x2_100_2"), "44 3");
  EXPECT_EQ(Evaluate("OpISub %u16 %u16_0 %u16_1"), "65535");
  EXPECT_EQ(Evaluate("OpIMul %i32 %i32_65536 %i32_32768"), "-2147483648");
  EXPECT_EQ(Evaluate("OpIMul %u64 %u64_4294967297 %u64_4294967297"), "8589934593");
  EXPECT_EQ(Evaluate("OpSNegate %i8x2 %i8x2_n128_5"), "-128 -5");
}

TEST(Integers, TakeTheirSignFromTheOpcode) {
  EXPECT_EQ(Evaluate("OpSDiv %u8 %u8_249 %u8_2"), "253");
  EXPECT_EQ(Evaluate("OpUDiv %u8 %u8_249 %u8_2"), "124");
  EXPECT_EQ(Evaluate("OpSLessThan %bool %u16_65535 %u16_0"), "1");
  EXPECT_EQ(Evaluate("OpULessThan %bool %i16_n1 %i16_0"), "0");
  EXPECT_EQ(Evaluate("OpSGreaterThanEqual %bool %i64_n1 %i64_0"), "0");
  EXPECT_EQ(Evaluate("OpSConvert %i64 %u8_255"), "-1");
  EXPECT_EQ(Evaluate("OpUConvert %u64 %i8_n1"), "255");
  EXPECT_EQ(Evaluate("OpExtInst %i32 %glsl UMax %i32_n1 %i32_3"), "-1");
  EXPECT_EQ(Evaluate("OpExtInst %i32x2 %glsl SClamp %i32x2_n9_9 %i32x2_n2_n2 %i32x2_3_3"), "-2 3");
}

TEST(Integers, RemaindersOfNegativeOperandsDependOnTheTarget) {
  const std::string operands = " %i32x4 %i32x4_7_n7_7_n6 %i32x4_3_3_n3_3";
  const Sections maintenance8 = {.freedoms = {.poisons_negative_remainders = false}};
  EXPECT_EQ(Evaluate("OpSRem" + operands), "1 _ _ _");
  EXPECT_EQ(Evaluate("OpSMod" + operands), "1 _ _ _");
  EXPECT_EQ(Evaluate("OpSRem" + operands, maintenance8), "1 -1 1 0");
  EXPECT_EQ(Evaluate("OpSMod" + operands, maintenance8), "1 2 -2 0");
}

TEST(Integers, ExtendedResultsHaveTwoHalves) {
  const auto halves = [](const std::string& operation) {
    return Evaluate("%p = " + operation + R"(
        %low = OpCompositeExtract %u64 %p 0
        %high = OpCompositeExtract %u64 %p 1
        %r = OpCompositeConstruct %u64x2 %low %high)",
                    {.globals = "%pair = OpTypeStruct %u64 %u64"});
  };
  EXPECT_EQ(halves("OpIAddCarry %pair %u64_18446744073709551615 %u64_3"), "2 1");
  EXPECT_EQ(halves("OpISubBorrow %pair %u64_2 %u64_3"), "18446744073709551615 1");
  EXPECT_EQ(halves("OpUMulExtended %pair %u64_9223372036854775809 %u64_6"), "6 3");
  EXPECT_EQ(halves("OpSMulExtended %pair %u64_18446744073709551615 %u64_18446744073709551615"),
            "1 0");
}

TEST(Integers, DotProducts) {
  EXPECT_EQ(Evaluate("OpSDot %i32 %i16x2_n3_4 %i16x2_5_2"), "-7");
  EXPECT_EQ(Evaluate("OpSUDot %i32 %u32_0x02FF %u32_0x03FF PackedVectorFormat4x8Bit"), "-249");
  EXPECT_EQ(Evaluate("OpUDotAccSat %u8 %u8x2_10_10 %u8x2_10_10 %u8_100"), "255");
}

TEST(Bits, FieldsAndCounts) {
  EXPECT_EQ(Evaluate("OpBitFieldInsert %u32 %u32_0xFFFF %u32_0x12 %u32_4 %u32_4"), "65327");
  EXPECT_EQ(Evaluate("OpBitFieldSExtract %i32x2 %i32x2_224_112 %u32_4 %u32_4"), "-2 7");
  EXPECT_EQ(Evaluate("OpBitFieldUExtract %u32 %u32_7 %u32_32 %u32_0"), "0");
  EXPECT_EQ(Evaluate("OpBitFieldUExtract %u32 %u32_7 %u32_0 %u32_32"), "7");
  EXPECT_EQ(Evaluate("OpBitReverse %u16 %u16_3"), "49152");
  EXPECT_EQ(Evaluate("OpBitCount %u32 %i64_n1"), "64");
  EXPECT_EQ(Evaluate("OpShiftRightArithmetic %i8 %i8_n64 %u32_3"), "-8");
  EXPECT_EQ(Evaluate("OpExtInst %i32x4 %glsl FindSMsb %i32x4_0_n1_n5_5"), "-1 -1 2 2");
  EXPECT_EQ(Evaluate("OpExtInst %i32x2 %glsl FindILsb %i32x2_0_24"), "-1 3");
  EXPECT_EQ(Evaluate("OpBitcast %u16x4 %u32x2_0x20001_0x40003"), "1 2 3 4");
  EXPECT_EQ(Evaluate("OpBitcast %u32 %u8x4_1_2_0_0"), "513");
}

TEST(UndefinedValues, ComeFromOperandsOutOfRange) {
  EXPECT_EQ(Evaluate("OpShiftLeftLogical %u8x2 %u8x2_1_1 %u32x2_7_8"), "128 _");
  EXPECT_EQ(Evaluate("OpShiftRightLogical %u64x2 %u64x2_1_1 %i32x2_63_n1"), "0 _");
  EXPECT_EQ(Evaluate("OpBitFieldUExtract %u32 %u32_7 %u32_1 %u32_32"), "_");
  EXPECT_EQ(Evaluate("OpExtInst %u32x2 %glsl UClamp %u32x2_5_5 %u32x2_3_4 %u32x2_3_3"), "3 _");
}

TEST(UndefinedValues, SpreadByComponentUnlessTheOtherOperandSettlesTheResult) {
  EXPECT_EQ(Evaluate("OpIAdd %u32x2 %u32x2_undef_1 %u32x2_1_1"), "_ 2");
  EXPECT_EQ(Evaluate("OpBitwiseAnd %u32x2 %u32x2_undef_undef %u32x2_0_1"), "0 _");
  EXPECT_EQ(Evaluate("OpIMul %u32x2 %u32x2_0_1 %u32x2_undef_undef"), "0 _");
  EXPECT_EQ(Evaluate("OpLogicalOr %bool %bool_undef %bool_1"), "1");
  EXPECT_EQ(Evaluate("OpAll %bool %boolx2_undef_0"), "0");
  EXPECT_EQ(Evaluate("OpAny %bool %boolx2_undef_0"), "_");
  EXPECT_EQ(Evaluate("OpSelect %u32x2 %boolx2_1_0 %u32x2_1_1 %u32x2_undef_undef"), "1 _");
  EXPECT_EQ(Evaluate("OpSelect %u32x2 %bool_undef %u32x2_1_2 %u32x2_1_3"), "1 _");
  EXPECT_EQ(Evaluate("OpVectorShuffle %u32x3 %u32x2_1_2 %u32x2_3_4 3 0xFFFFFFFF 0"), "4 _ 1");
}

TEST(UndefinedValues, BehindAGuardAreNotHeldAgainstACompiler) {
  const auto run = [](const std::string& divisor, int lane, bool trusts_guards) {
    const TestCase test_case = AssemblyCase("%d = " + divisor +
                                            "\n%q = OpUDiv %u32x2 %u32x2_6_6 %d\n"
                                            "%r = OpCompositeExtract %u32 %q " +
                                            std::to_string(lane));
    return Interpreter({.trusts_guards = trusts_guards}).Run(test_case);
  };
  const std::string guarded = "OpBitwiseOr %u32x2 %u32x2_2_undef %u32x2_1_1";
  EXPECT_EQ(run(guarded, 0, false).kind, Outcome::Kind::kUndefinedBehaviour);
  EXPECT_EQ(ValuesOf<uint32_t>(run(guarded, 0, true).outputs.at(0).bytes)[0], 2);
  EXPECT_EQ(run(guarded, 1, true).outputs.at(0).certainty.at(0), Certainty::kUndefined);
  for (const char* bare : {"OpCopyObject %u32x2 %u32x2_2_undef", "OpCopyObject %u32x2 %u32x2_2_0",
                           "OpShiftLeftLogical %u32x2 %u32x2_1_1 %u32x2_1_32"}) {
    EXPECT_EQ(run(bare, 0, true).kind, Outcome::Kind::kUndefinedBehaviour) << bare;
  }
}

TEST(Poison, IsAbsorbedByNoOperandAndStoppedOnlyByASelection) {
  const std::string poison =
      "%p = OpShiftLeftLogical %u32 %u32_1 %u32_32\n%b = OpIEqual %bool %p %p\n";
  EXPECT_EQ(Evaluate(poison + "%r = OpBitwiseAnd %u32 %p %u32_0"), "_");
  EXPECT_EQ(Evaluate(poison + "%r = OpIMul %u32 %u32_0 %p"), "_");
  EXPECT_EQ(Evaluate(poison + "%r = OpLogicalOr %bool %b %bool_1"), "_");
  EXPECT_EQ(Evaluate(poison + "%r = OpSelect %u32 %b %u32_1 %u32_1"), "_");
  EXPECT_EQ(Evaluate(poison + "%r = OpSelect %u32 %bool_0 %p %u32_1"), "1");
  EXPECT_EQ(RunGlsl("uint never; o[0] = never & zero; o[1] = s * zero;",
                    {.outputs = 2, .globals = "shared uint s;"}),
            "_ _");
}

TEST(Poison, TakesThePlaceOfUndefinedBehaviourWhereAModuleAsks) {
  const Sections poisons = {
      .header = "OpCapability PoisonFreezeKHR\nOpExtension \"SPV_KHR_poison_freeze\"",
      .modes = "OpExecutionMode %main ArithmeticPoisonKHR"};
  EXPECT_EQ(Evaluate("OpUDiv %u32x2 %u32x2_6_6 %u32x2_3_0", poisons), "2 _");
  EXPECT_EQ(Evaluate("OpConvertFToU %u32 %f32_n1", poisons), "_");
  EXPECT_EQ(Evaluate(R"(%p = OpPoisonKHR %u32
                        %frozen = OpFreezeKHR %u32 %p
                        %both = OpCompositeConstruct %u32x2 %p %frozen
                        %r = OpBitwiseAnd %u32x2 %both %u32x2_0_0)",
                     poisons),
            "_ 0");
}

}  // namespace
}  // namespace morph
