#include "generators/expressions/operations.h"

#include <string_view>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_split.h"
#include "glog/logging.h"

namespace morph::generator {
namespace {

using enum Op;
using Form = Operation::Form;
using Role = Slot::Role;

constexpr Slot kBool = {kBools}, kInt = {kIntegers}, kUint = {kUnsigned, true},
               kSameInt = {kIntegers, true}, kFloat = {kFloats, true},
               kAnything = {kBools | kIntegers | kFloats, true};
constexpr Slot kShift = kInt.Bits(Slot::kFree).As(Role::kShift);
constexpr Slot kField = kInt.Bits(Slot::kFree).Lanes(1).As(Role::kField);
constexpr Slot kIndex = kInt.Bits(Slot::kFree).Lanes(1).As(Role::kLane);
constexpr Slot kNumber = {kIntegers | kFloats}, kAnyFloat = {kFloats};
constexpr Slot kWord = kInt.Bits(32).Lanes(1), kScalar = kFloat.Lanes(1);
constexpr uint8_t kAll = 8 + 16 + 32 + 64, kUpTo32 = 16 + 32;

// The groups: "swap" commutes; "spec" may be an OpSpecConstantOp; "wrap" may be NoSignedWrap;
// "sign" reads its operands' top bit in its own way; "bound" gives less than a full range.
// clang-format off
std::vector<Operation> Table() { return {
    {"IAdd add addsub ring arith wrap swap spec", 16, OpIAdd, kInt, {kInt, kInt}},
    {"ISub sub addsub ring arith wrap spec", 14, OpISub, kInt, {kInt, kInt}},
    {"IMul mul muldiv ring arith wrap swap spec", 14, OpIMul, kInt, {kInt, kInt}},
    {"SNegate neg unary wrap spec", 12, OpSNegate, kInt, {kInt}},
    {"SDiv div muldiv arith sign spec", 9, OpSDiv, kInt, {kInt, kInt}},
    {"UDiv div muldiv arith sign bound spec", 9, OpUDiv, kUint, {kUint, kUint}},
    {"SRem mod arith sign spec", 4, OpSRem, kInt, {kInt, kInt}},
    {"SMod mod arith sign spec", 4, OpSMod, kInt, {kInt, kInt}},
    {"UMod mod arith sign bound spec", 5, OpUMod, kUint, {kUint, kUint}},
    {"Shl shift wrap spec", 12, OpShiftLeftLogical, kInt, {kInt, kShift}},
    {"LShr shift shr sign bound spec", 10, OpShiftRightLogical, kInt, {kInt, kShift}},
    {"AShr shift shr sign spec", 9, OpShiftRightArithmetic, kInt, {kInt, kShift}},
    {"And bitwise bound swap spec", 12, OpBitwiseAnd, kInt, {kInt, kInt}},
    {"Or bitwise swap spec", 9, OpBitwiseOr, kInt, {kInt, kInt}},
    {"Xor bitwise swap spec", 8, OpBitwiseXor, kInt, {kInt, kInt}},
    {"Not unary spec", 6, OpNot, kInt, {kInt}},
    {"SAbs abs unary sign", 4, GLSLstd450SAbs, kInt, {kInt}},
    {"SSign signum unary sign bound", 2, GLSLstd450SSign, kInt, {kInt}},
    {"SMin min minmax sign swap", 4, GLSLstd450SMin, kInt, {kInt, kInt}},
    {"UMin min minmax sign bound swap", 4, GLSLstd450UMin, kInt, {kInt, kInt}},
    {"SMax max minmax sign swap", 4, GLSLstd450SMax, kInt, {kInt, kInt}},
    {"UMax max minmax sign swap", 4, GLSLstd450UMax, kInt, {kInt, kInt}},
    {"SClamp clamp sign bound", 2, GLSLstd450SClamp, kInt, {kInt, kInt, kInt}},
    {"UClamp clamp sign bound", 2, GLSLstd450UClamp, kInt, {kInt, kInt, kInt}},
    // Vulkan takes only 32 bits for these.
    {"BitFieldInsert field", 2, OpBitFieldInsert, kSameInt, {kSameInt, kSameInt, kField, kField}, 32},
    {"BitFieldSExtract field extract sign bound", 3, OpBitFieldSExtract, kSameInt, {kSameInt, kField, kField}, 32},
    {"BitFieldUExtract field extract sign bound", 3, OpBitFieldUExtract, kSameInt, {kSameInt, kField, kField}, 32},
    {"BitReverse unary", 2, OpBitReverse, kSameInt, {kSameInt}, 32},
    {"BitCount count bound", 2, OpBitCount, kInt, {kInt.Bits(32)}},
    {"FindILsb count bound", 2, GLSLstd450FindILsb, kInt, {kInt}, 32},
    {"FindUMsb count sign bound", 2, GLSLstd450FindUMsb, kInt, {kInt}, 32},
    {"FindSMsb count sign bound", 2, GLSLstd450FindSMsb, kInt, {kInt}, 32},
    {"AddLow extended swap", 1, OpIAddCarry, kUint, {kUint, kUint}, kAll, 1, Form::kFirstMember},
    {"Carry extended bound swap", 1, OpIAddCarry, kUint, {kUint, kUint}, kAll, 1, Form::kSecondMember},
    {"SubLow extended", 1, OpISubBorrow, kUint, {kUint, kUint}, kAll, 1, Form::kFirstMember},
    {"Borrow extended bound", 1, OpISubBorrow, kUint, {kUint, kUint}, kAll, 1, Form::kSecondMember},
    {"UMulLow extended swap", 1, OpUMulExtended, kUint, {kUint, kUint}, kAll, 1, Form::kFirstMember},
    {"UMulHigh extended sign swap", 1, OpUMulExtended, kUint, {kUint, kUint}, kAll, 1, Form::kSecondMember},
    {"SMulLow extended swap", 1, OpSMulExtended, kSameInt, {kSameInt, kSameInt}, kAll, 1, Form::kFirstMember},
    {"SMulHigh extended sign swap", 1, OpSMulExtended, kSameInt, {kSameInt, kSameInt}, kAll, 1, Form::kSecondMember},
    {"SDot idot sign", 1, OpSDot, kInt.Lanes(1), {kSameInt, kSameInt}, kAll, 2},
    {"UDot idot sign", 1, OpUDot, kUint.Lanes(1), {kUint, kUint}, kAll, 2},
    {"SUDot idot sign", 1, OpSUDot, kInt.Lanes(1), {kInt, kUint}, kAll, 2},
    {"SDot idot sign", 1, OpSDot, kWord, {kSameInt.Lanes(1), kSameInt.Lanes(1)}, 32, 1, Form::kPacked},
    {"UDot idot sign", 1, OpUDot, kUint.Lanes(1), {kUint.Lanes(1), kUint.Lanes(1)}, 32, 1, Form::kPacked},
    {"SUDot idot sign", 1, OpSUDot, kWord, {kWord, kWord}, 32, 1, Form::kPacked},
    {"SDotAccSat idot sign", 1, OpSDotAccSat, kSameInt.Lanes(1), {kSameInt.Lanes(1), kSameInt.Lanes(1), kSameInt.Lanes(1)}, 32, 1, Form::kPacked},
    {"UDotAccSat idot sign", 1, OpUDotAccSat, kUint.Lanes(1), {kUint.Lanes(1), kUint.Lanes(1), kUint.Lanes(1)}, 32, 1, Form::kPacked},

    {"IEqual cmp icmp eq swap spec", 6, OpIEqual, kBool, {kInt, kInt}},
    {"INotEqual cmp icmp eq swap spec", 5, OpINotEqual, kBool, {kInt, kInt}},
    {"SLess cmp icmp order sign spec", 4, OpSLessThan, kBool, {kInt, kInt}},
    {"SLessEqual cmp icmp order sign spec", 3, OpSLessThanEqual, kBool, {kInt, kInt}},
    {"SGreater cmp icmp order sign spec", 3, OpSGreaterThan, kBool, {kInt, kInt}},
    {"SGreaterEqual cmp icmp order sign spec", 3, OpSGreaterThanEqual, kBool, {kInt, kInt}},
    {"ULess cmp icmp order sign spec", 4, OpULessThan, kBool, {kInt, kInt}},
    {"ULessEqual cmp icmp order sign spec", 3, OpULessThanEqual, kBool, {kInt, kInt}},
    {"UGreater cmp icmp order sign spec", 3, OpUGreaterThan, kBool, {kInt, kInt}},
    {"UGreaterEqual cmp icmp order sign spec", 3, OpUGreaterThanEqual, kBool, {kInt, kInt}},

    {"LogicalAnd logic swap spec", 5, OpLogicalAnd, kBool, {kBool, kBool}},
    {"LogicalOr logic swap spec", 5, OpLogicalOr, kBool, {kBool, kBool}},
    {"LogicalEqual logic swap spec", 3, OpLogicalEqual, kBool, {kBool, kBool}},
    {"LogicalNotEqual logic swap spec", 3, OpLogicalNotEqual, kBool, {kBool, kBool}},
    {"LogicalNot spec", 8, OpLogicalNot, kBool, {kBool}},
    {"Any reduce", 2, OpAny, kBool.Lanes(1), {kBool}, kAll, 2},
    {"All reduce", 2, OpAll, kBool.Lanes(1), {kBool}, kAll, 2},

    {"FAdd add addsub ring arith swap", 10, OpFAdd, kFloat, {kFloat, kFloat}},
    {"FSub sub addsub ring arith", 10, OpFSub, kFloat, {kFloat, kFloat}},
    {"FMul mul muldiv ring arith swap", 10, OpFMul, kFloat, {kFloat, kFloat}},
    {"FDiv div muldiv arith", 8, OpFDiv, kFloat, {kFloat, kFloat}},
    {"FNegate neg unary", 9, OpFNegate, kFloat, {kFloat}},
    {"FRem mod arith", 3, OpFRem, kFloat, {kFloat, kFloat}},
    {"FMod mod arith", 3, OpFMod, kFloat, {kFloat, kFloat}},
    {"FAbs abs unary", 5, GLSLstd450FAbs, kFloat, {kFloat}},
    {"FSign signum unary", 2, GLSLstd450FSign, kFloat, {kFloat}},
    {"FMin min minmax swap", 4, GLSLstd450FMin, kFloat, {kFloat, kFloat}},
    {"FMax max minmax swap", 4, GLSLstd450FMax, kFloat, {kFloat, kFloat}},
    {"NMin min minmax swap", 2, GLSLstd450NMin, kFloat, {kFloat, kFloat}},
    {"NMax max minmax swap", 2, GLSLstd450NMax, kFloat, {kFloat, kFloat}},
    {"FClamp clamp", 4, GLSLstd450FClamp, kFloat, {kFloat, kFloat, kFloat}},
    {"NClamp clamp", 2, GLSLstd450NClamp, kFloat, {kFloat, kFloat, kFloat}},
    {"FMix", 3, GLSLstd450FMix, kFloat, {kFloat, kFloat, kFloat}},
    {"Fma", 3, GLSLstd450Fma, kFloat, {kFloat, kFloat, kFloat}},
    {"Floor round unary", 2, GLSLstd450Floor, kFloat, {kFloat}},
    {"Ceil round unary", 2, GLSLstd450Ceil, kFloat, {kFloat}},
    {"Trunc round unary", 2, GLSLstd450Trunc, kFloat, {kFloat}},
    {"RoundEven round unary", 2, GLSLstd450RoundEven, kFloat, {kFloat}},
    {"Round round unary", 1, GLSLstd450Round, kFloat, {kFloat}},
    {"Fract unary", 2, GLSLstd450Fract, kFloat, {kFloat}},
    {"Step", 2, GLSLstd450Step, kFloat, {kFloat, kFloat}},
    {"SmoothStep", 1, GLSLstd450SmoothStep, kFloat, {kFloat, kFloat, kFloat}},
    {"Quantize spec", 2, OpQuantizeToF16, kFloat, {kFloat}, 32},
    {"Ldexp sign", 2, GLSLstd450Ldexp, kFloat, {kFloat, kInt.Bits(Slot::kFree).As(Role::kExponent)}},
    {"ModfFraction", 1, GLSLstd450ModfStruct, kFloat, {kFloat}, kAll, 1, Form::kFirstMember},
    {"ModfWhole", 1, GLSLstd450ModfStruct, kFloat, {kFloat}, kAll, 1, Form::kSecondMember},
    {"Significand", 1, GLSLstd450FrexpStruct, kFloat, {kFloat}, kAll, 1, Form::kFirstMember},
    {"Exponent", 1, GLSLstd450FrexpStruct, kInt.Bits(32), {kFloat}, kAll, 1, Form::kSecondMember},
    {"Sqrt function", 2, GLSLstd450Sqrt, kFloat, {kFloat}},
    {"InverseSqrt function", 1, GLSLstd450InverseSqrt, kFloat, {kFloat}},
    {"Pow function", 2, GLSLstd450Pow, kFloat, {kFloat, kFloat}, kUpTo32},
    {"Exp function", 1, GLSLstd450Exp, kFloat, {kFloat}, kUpTo32},
    {"Exp2 function", 1, GLSLstd450Exp2, kFloat, {kFloat}, kUpTo32},
    {"Log function", 1, GLSLstd450Log, kFloat, {kFloat}, kUpTo32},
    {"Log2 function", 1, GLSLstd450Log2, kFloat, {kFloat}, kUpTo32},
    {"Sin function", 1, GLSLstd450Sin, kFloat, {kFloat}, kUpTo32},
    {"Cos function", 1, GLSLstd450Cos, kFloat, {kFloat}, kUpTo32},
    {"Tan function", 1, GLSLstd450Tan, kFloat, {kFloat}, kUpTo32},
    {"Asin function", 1, GLSLstd450Asin, kFloat, {kFloat}, kUpTo32},
    {"Acos function", 1, GLSLstd450Acos, kFloat, {kFloat}, kUpTo32},
    {"Atan function", 1, GLSLstd450Atan, kFloat, {kFloat}, kUpTo32},
    {"Atan2 function", 1, GLSLstd450Atan2, kFloat, {kFloat, kFloat}, kUpTo32},
    {"Sinh function", 1, GLSLstd450Sinh, kFloat, {kFloat}, kUpTo32},
    {"Cosh function", 1, GLSLstd450Cosh, kFloat, {kFloat}, kUpTo32},
    {"Tanh function", 1, GLSLstd450Tanh, kFloat, {kFloat}, kUpTo32},
    {"Asinh function", 1, GLSLstd450Asinh, kFloat, {kFloat}, kUpTo32},
    {"Acosh function", 1, GLSLstd450Acosh, kFloat, {kFloat}, kUpTo32},
    {"Atanh function", 1, GLSLstd450Atanh, kFloat, {kFloat}, kUpTo32},
    {"Radians function", 1, GLSLstd450Radians, kFloat, {kFloat}, kUpTo32},
    {"Degrees function", 1, GLSLstd450Degrees, kFloat, {kFloat}, kUpTo32},
    {"Dot geometry swap", 2, OpDot, kScalar, {kFloat, kFloat}, kAll, 2},
    {"Scale", 2, OpVectorTimesScalar, kFloat, {kFloat, kScalar}, kAll, 2},
    {"Length geometry", 1, GLSLstd450Length, kScalar, {kFloat}},
    {"Distance geometry", 1, GLSLstd450Distance, kScalar, {kFloat, kFloat}},
    {"Normalize geometry", 1, GLSLstd450Normalize, kFloat, {kFloat}},
    {"Cross geometry", 1, GLSLstd450Cross, kFloat.Lanes(3), {kFloat.Lanes(3), kFloat.Lanes(3)}},
    {"FaceForward geometry", 1, GLSLstd450FaceForward, kFloat, {kFloat, kFloat, kFloat}},
    {"Reflect geometry", 1, GLSLstd450Reflect, kFloat, {kFloat, kFloat}},
    {"Refract geometry", 1, GLSLstd450Refract, kFloat, {kFloat, kFloat, kScalar}},

    {"FOrdEqual cmp fcmp eq swap", 3, OpFOrdEqual, kBool, {kFloat, kFloat}},
    {"FUnordEqual cmp fcmp eq swap", 2, OpFUnordEqual, kBool, {kFloat, kFloat}},
    {"FOrdNotEqual cmp fcmp eq swap", 2, OpFOrdNotEqual, kBool, {kFloat, kFloat}},
    {"FUnordNotEqual cmp fcmp eq swap", 3, OpFUnordNotEqual, kBool, {kFloat, kFloat}},
    {"FOrdLess cmp fcmp order", 3, OpFOrdLessThan, kBool, {kFloat, kFloat}},
    {"FUnordLess cmp fcmp order", 2, OpFUnordLessThan, kBool, {kFloat, kFloat}},
    {"FOrdLessEqual cmp fcmp order", 2, OpFOrdLessThanEqual, kBool, {kFloat, kFloat}},
    {"FUnordLessEqual cmp fcmp order", 2, OpFUnordLessThanEqual, kBool, {kFloat, kFloat}},
    {"FOrdGreater cmp fcmp order", 2, OpFOrdGreaterThan, kBool, {kFloat, kFloat}},
    {"FUnordGreater cmp fcmp order", 2, OpFUnordGreaterThan, kBool, {kFloat, kFloat}},
    {"FOrdGreaterEqual cmp fcmp order", 3, OpFOrdGreaterThanEqual, kBool, {kFloat, kFloat}},
    {"FUnordGreaterEqual cmp fcmp order", 2, OpFUnordGreaterThanEqual, kBool, {kFloat, kFloat}},
    {"IsNan classify", 1, OpIsNan, kBool, {kFloat}},
    {"IsInf classify", 1, OpIsInf, kBool, {kFloat}},

    {"SConvert resize convert sign bound spec", 7, OpSConvert, kInt, {kInt.Bits(Slot::kDifferent)}},
    {"UConvert resize convert sign bound spec", 7, OpUConvert, kUint, {kInt.Bits(Slot::kDifferent)}},
    {"FConvert resize convert spec", 5, OpFConvert, kFloat, {kAnyFloat.Bits(Slot::kDifferent)}},
    {"SToF tofloat convert sign", 4, OpConvertSToF, kFloat, {kInt.Bits(Slot::kFree)}},
    {"UToF tofloat convert sign", 4, OpConvertUToF, kFloat, {kInt.Bits(Slot::kFree)}},
    {"FToS toint convert sign", 4, OpConvertFToS, kInt, {kAnyFloat.Bits(Slot::kFree).As(Role::kWhole)}},
    {"FToU toint convert sign", 4, OpConvertFToU, kUint, {kAnyFloat.Bits(Slot::kFree).As(Role::kWhole)}},
    {"Bitcast", 6, OpBitcast, kNumber, {kNumber}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(16).Lanes(1), {kInt.Bits(8).Lanes(2)}},
    {"Bitcast reshape", 1, OpBitcast, kInt.Bits(8).Lanes(2), {kNumber.Bits(16).Lanes(1)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(32).Lanes(1), {kInt.Bits(8).Lanes(4)}},
    {"Bitcast reshape", 1, OpBitcast, kInt.Bits(8).Lanes(4), {kNumber.Bits(32).Lanes(1)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(32).Lanes(1), {kNumber.Bits(16).Lanes(2)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(16).Lanes(2), {kNumber.Bits(32).Lanes(1)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(64).Lanes(1), {kNumber.Bits(32).Lanes(2)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(32).Lanes(2), {kNumber.Bits(64).Lanes(1)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(64).Lanes(1), {kNumber.Bits(16).Lanes(4)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(16).Lanes(4), {kNumber.Bits(64).Lanes(1)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(64).Lanes(2), {kNumber.Bits(32).Lanes(4)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(32).Lanes(4), {kNumber.Bits(64).Lanes(2)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(32).Lanes(2), {kNumber.Bits(16).Lanes(4)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(16).Lanes(4), {kNumber.Bits(32).Lanes(2)}},
    {"Bitcast reshape", 1, OpBitcast, kNumber.Bits(16).Lanes(2), {kInt.Bits(8).Lanes(4)}},
    {"Bitcast reshape", 1, OpBitcast, kInt.Bits(8).Lanes(4), {kNumber.Bits(16).Lanes(2)}},
    {"PackSnorm4x8 pack", 1, GLSLstd450PackSnorm4x8, kWord, {kFloat.Lanes(4)}, 32},
    {"PackUnorm4x8 pack", 1, GLSLstd450PackUnorm4x8, kWord, {kFloat.Lanes(4)}, 32},
    {"PackSnorm2x16 pack", 1, GLSLstd450PackSnorm2x16, kWord, {kFloat.Lanes(2)}, 32},
    {"PackUnorm2x16 pack", 1, GLSLstd450PackUnorm2x16, kWord, {kFloat.Lanes(2)}, 32},
    {"PackHalf2x16 pack", 1, GLSLstd450PackHalf2x16, kWord, {kFloat.Lanes(2)}, 32},
    {"PackDouble2x32 pack", 1, GLSLstd450PackDouble2x32, kFloat.Lanes(1), {kInt.Bits(32).Lanes(2)}, 64},
    {"UnpackSnorm4x8 unpack", 1, GLSLstd450UnpackSnorm4x8, kFloat.Lanes(4), {kWord}, 32},
    {"UnpackUnorm4x8 unpack", 1, GLSLstd450UnpackUnorm4x8, kFloat.Lanes(4), {kWord}, 32},
    {"UnpackSnorm2x16 unpack", 1, GLSLstd450UnpackSnorm2x16, kFloat.Lanes(2), {kWord}, 32},
    {"UnpackUnorm2x16 unpack", 1, GLSLstd450UnpackUnorm2x16, kFloat.Lanes(2), {kWord}, 32},
    {"UnpackHalf2x16 unpack", 1, GLSLstd450UnpackHalf2x16, kFloat.Lanes(2), {kWord}, 32},
    {"UnpackDouble2x32 unpack", 1, GLSLstd450UnpackDouble2x32, kInt.Bits(32).Lanes(2), {kFloat.Lanes(1)}, 64},

    {"Select merge spec", 16, OpSelect, kAnything, {kBool, kAnything, kAnything}},
    {"Select merge spec", 1, OpSelect, kAnything, {kBool.Lanes(1), kAnything, kAnything}, kAll, 2, Form::kPlain, Version(1, 4)},
    {"Phi merge", 7, OpSelect, kAnything, {kBool.Lanes(1), kAnything, kAnything}, kAll, 1, Form::kPhi},
    {"LoopPhi merge", 2, OpSelect, kAnything, {kBool.Lanes(1), kAnything, kAnything}, kAll, 1, Form::kLoopPhi},
    {"Copy move", 1, OpCopyObject, kAnything, {kAnything}},
    {"Lane move spec", 3, OpCompositeExtract, kAnything.Lanes(1), {kAnything}, kAll, 2, Form::kLane},
    {"Swizzle move spec", 3, OpVectorShuffle, kAnything, {kAnything}, kAll, 2, Form::kSwizzle},
    {"Splat move", 1, OpCompositeConstruct, kAnything, {kAnything.Lanes(1)}, kAll, 2, Form::kSplat},
    {"Pair move", 1, OpCompositeConstruct, kAnything.Lanes(2), {kAnything.Lanes(1), kAnything.Lanes(1)}, kAll, 1, Form::kPair},
    {"GetLane move", 1, OpVectorExtractDynamic, kAnything.Lanes(1), {kAnything, kIndex}, kAll, 2},
    {"SetLane move", 1, OpVectorInsertDynamic, kAnything, {kAnything, kAnything.Lanes(1), kIndex}, kAll, 2},
};}
// clang-format on

}  // namespace

bool Operation::IsIn(std::string_view group) const {
  for (std::string_view name : absl::StrSplit(names, ' ')) {
    if (name == group) return true;
  }
  return group == "any";
}

absl::Span<const Operation> Operations() {
  static const absl::NoDestructor<std::vector<Operation>> operations(Table());
  return *operations;
}

std::vector<const Operation*> OperationsNamed(std::string_view names) {
  std::vector<const Operation*> named;
  for (std::string_view name : absl::StrSplit(names, '|')) {
    const size_t before = named.size();
    for (const Operation& operation : Operations()) {
      if (operation.IsIn(name)) named.push_back(&operation);
    }
    CHECK_NE(named.size(), before) << "no operation or group is named " << name;
  }
  return named;
}

}  // namespace morph::generator
