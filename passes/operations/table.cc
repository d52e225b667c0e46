#include "passes/operations/table.h"

#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/types/span.h"
#include "passes/operations/builders.h"
#include "passes/operations/sources.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph {

absl::Span<const Operation> OperationTable() {
  using namespace builders;  // NOLINT(google-build-using-namespace): a row should fit on a line.
  using namespace sources;   // NOLINT(google-build-using-namespace)
  static const absl::NoDestructor<std::vector<Operation>> table({
      // Integers
      {"IAdd", 4, {kInts, kSame}, OfFirstType, Op::OpIAdd},
      {"ISub", 4, {kInts, kSame}, OfFirstType, Op::OpISub},
      {"IMul", 4, {kInts, kSame}, OfFirstType, Op::OpIMul},
      {"SDiv", 2, {kInts, kSame.Defined()}, OfFirstType, Op::OpSDiv},
      {"UDiv", 2, {kUnsignedInts, kSame.Defined()}, OfFirstType, Op::OpUDiv},
      {"SRem", 2, {kInts.Defined(), kSame.Defined()}, OfFirstType, Op::OpSRem},
      {"SMod", 1, {kInts.Defined(), kSame.Defined()}, OfFirstType, Op::OpSMod},
      {"UMod", 2, {kUnsignedInts, kSame.Defined()}, OfFirstType, Op::OpUMod},
      {"ShiftLeftLogical", 3, {kInts, kSame.Defined()}, OfFirstType, Op::OpShiftLeftLogical},
      {"ShiftRightLogical", 3, {kInts, kSame.Defined()}, OfFirstType, Op::OpShiftRightLogical},
      {"ShiftRightArithmetic",
       3,
       {kInts, kSame.Defined()},
       OfFirstType,
       Op::OpShiftRightArithmetic},
      {"BitwiseAnd", 3, {kInts, kSame}, OfFirstType, Op::OpBitwiseAnd},
      {"BitwiseOr", 3, {kInts, kSame}, OfFirstType, Op::OpBitwiseOr},
      {"BitwiseXor", 3, {kInts, kSame}, OfFirstType, Op::OpBitwiseXor},
      {"SNegate", 1, {kInts}, OfFirstType, Op::OpSNegate},
      {"Not", 1, {kInts}, OfFirstType, Op::OpNot},

      // Bit fields
      {"BitCount", 1, {kInts32}, OfFirstType, Op::OpBitCount},
      {"BitReverse", 1, {kInts32}, OfFirstType, Op::OpBitReverse},
      {"BitFieldInsert",
       1,
       {kInts32, kSame, kInt.Defined(), kInt.Defined()},
       OfFirstType,
       Op::OpBitFieldInsert},
      {"BitFieldSExtract",
       1,
       {kInts32, kInt.Defined(), kInt.Defined()},
       OfFirstType,
       Op::OpBitFieldSExtract},
      {"BitFieldUExtract",
       1,
       {kInts32, kInt.Defined(), kInt.Defined()},
       OfFirstType,
       Op::OpBitFieldUExtract},

      // Floats
      {"FAdd", 5, {kFloats, kSame}, OfFirstType, Op::OpFAdd},
      {"FSub", 5, {kFloats, kSame}, OfFirstType, Op::OpFSub},
      {"FMul", 5, {kFloats, kSame}, OfFirstType, Op::OpFMul},
      {"FDiv", 3, {kFloats, kSame}, OfFirstType, Op::OpFDiv},
      {"FRem", 2, {kFloats, kSame}, OfFirstType, Op::OpFRem},
      {"FMod", 1, {kFloats, kSame}, OfFirstType, Op::OpFMod},
      {"FNegate", 2, {kFloats}, OfFirstType, Op::OpFNegate},

      // Comparisons
      {"IEqual", 1, {kInts, kSame}, OfBools, Op::OpIEqual},
      {"INotEqual", 1, {kInts, kSame}, OfBools, Op::OpINotEqual},
      {"SGreaterThan", 1, {kInts, kSame}, OfBools, Op::OpSGreaterThan},
      {"SGreaterThanEqual", 1, {kInts, kSame}, OfBools, Op::OpSGreaterThanEqual},
      {"SLessThan", 1, {kInts, kSame}, OfBools, Op::OpSLessThan},
      {"SLessThanEqual", 1, {kInts, kSame}, OfBools, Op::OpSLessThanEqual},
      {"UGreaterThan", 1, {kInts, kSame}, OfBools, Op::OpUGreaterThan},
      {"UGreaterThanEqual", 1, {kInts, kSame}, OfBools, Op::OpUGreaterThanEqual},
      {"ULessThan", 1, {kInts, kSame}, OfBools, Op::OpULessThan},
      {"ULessThanEqual", 1, {kInts, kSame}, OfBools, Op::OpULessThanEqual},
      {"FOrdEqual", 1, {kFloats, kSame}, OfBools, Op::OpFOrdEqual},
      {"FOrdNotEqual", 1, {kFloats, kSame}, OfBools, Op::OpFOrdNotEqual},
      {"FOrdGreaterThan", 1, {kFloats, kSame}, OfBools, Op::OpFOrdGreaterThan},
      {"FOrdGreaterThanEqual", 1, {kFloats, kSame}, OfBools, Op::OpFOrdGreaterThanEqual},
      {"FOrdLessThan", 1, {kFloats, kSame}, OfBools, Op::OpFOrdLessThan},
      {"FOrdLessThanEqual", 1, {kFloats, kSame}, OfBools, Op::OpFOrdLessThanEqual},
      {"FUnordEqual", 1, {kFloats, kSame}, OfBools, Op::OpFUnordEqual},
      {"FUnordNotEqual", 1, {kFloats, kSame}, OfBools, Op::OpFUnordNotEqual},
      {"FUnordGreaterThan", 1, {kFloats, kSame}, OfBools, Op::OpFUnordGreaterThan},
      {"FUnordGreaterThanEqual", 1, {kFloats, kSame}, OfBools, Op::OpFUnordGreaterThanEqual},
      {"FUnordLessThan", 1, {kFloats, kSame}, OfBools, Op::OpFUnordLessThan},
      {"FUnordLessThanEqual", 1, {kFloats, kSame}, OfBools, Op::OpFUnordLessThanEqual},
      {"ordered", 1, {kFloats, kSame}, Ordered, Op::OpIsNan},
      {"unordered", 1, {kFloats, kSame}, Unordered, Op::OpIsNan},
      {"true", 1, {kFloats}, Always, Op::OpNop},
      {"false", 1, {kFloats}, Never, Op::OpNop},
      {"IsInf", 1, {kFloats}, OfBools, Op::OpIsInf},

      // Bools
      {"LogicalAnd", 2, {kBools, kSame}, OfFirstType, Op::OpLogicalAnd},
      {"LogicalOr", 2, {kBools, kSame}, OfFirstType, Op::OpLogicalOr},
      {"LogicalEqual", 1, {kBools, kSame}, OfFirstType, Op::OpLogicalEqual},
      {"LogicalNotEqual", 1, {kBools, kSame}, OfFirstType, Op::OpLogicalNotEqual},
      {"LogicalNot", 1, {kBools}, OfFirstType, Op::OpLogicalNot},
      {"Any", 2, {kBoolVector}, OfItsScalar, Op::OpAny},
      {"All", 2, {kBoolVector}, OfItsScalar, Op::OpAll},
      {"Select", 4, {kValues, kSame, kItsBools}, Select, Op::OpSelect},

      // Conversions
      {"ConvertSToF", 1, {kInts}, OfFloats, Op::OpConvertSToF},
      {"ConvertUToF", 1, {kInts}, OfFloats, Op::OpConvertUToF},
      {"ConvertFToS", 1, {kInts.Defined()}, FloatToInteger, Op::OpConvertFToS},
      {"ConvertFToU", 1, {kUnsignedInts.Defined()}, FloatToInteger, Op::OpConvertFToU},
      {"SConvert", 1, {kInts}, OfOtherWidth, Op::OpSConvert},
      {"UConvert", 1, {kInts}, OfOtherWidth, Op::OpUConvert},
      {"FConvert", 1, {kFloats}, OfOtherWidth, Op::OpFConvert},
      {"Bitcast", 2, {kNumbers}, OfOtherKind, Op::OpBitcast},

      // Control flow and pointers
      {"loop", 2, {kNumbers, kSame, kBool.Defined()}, Loop, Op::OpLoopMerge},
      {"AccessChain", 4, {kPointerToArray, kInt.Defined()}, LoadElement, Op::OpAccessChain},

      // Aggregates and vectors
      {"CompositeExtract", 4, {kAggregate}, Extract, Op::OpCompositeExtract},
      {"CompositeInsert", 4, {kAggregate, kItsPart}, Insert, Op::OpCompositeInsert},
      {"CompositeConstruct", 3, {kScalar, kSame, kSame}, OfNewVector, Op::OpCompositeConstruct},
      {"VectorExtractDynamic",
       3,
       {kVector, kInt.Defined()},
       OfItsScalar,
       Op::OpVectorExtractDynamic},
      {"VectorInsertDynamic",
       3,
       {kVector, kItsScalar, kInt.Defined()},
       OfFirstType,
       Op::OpVectorInsertDynamic},
      {"VectorShuffle", 4, {kVector, kAlikeVector}, Shuffle, Op::OpVectorShuffle},

      // Linear algebra
      {"Dot", 2, {kFloatVector, kSame}, OfItsScalar, Op::OpDot},
      {"VectorTimesScalar", 2, {kFloatVector, kItsScalar}, OfFirstType, Op::OpVectorTimesScalar},
      {"OuterProduct", 2, {kFloatVector, kAlikeVector}, OfMatrix, Op::OpOuterProduct},
      {"Transpose", 1, {kMatrix}, OfMatrix, Op::OpTranspose},
      {"MatrixTimesScalar", 1, {kMatrix, kItsScalar}, OfFirstType, Op::OpMatrixTimesScalar},
      {"MatrixTimesVector", 2, {kMatrix, kItsRow}, OfItsColumn, Op::OpMatrixTimesVector},
      {"VectorTimesMatrix", 2, {kMatrix, kItsColumn}, VectorTimesMatrix, Op::OpVectorTimesMatrix},
      {"MatrixTimesMatrix", 1, {kMatrix}, TimesTranspose, Op::OpMatrixTimesMatrix},

      // GLSL.std.450
      {"SAbs", 1, {kInts}, Glsl(GLSLstd450SAbs), Op::OpExtInst},
      {"SSign", 1, {kInts}, Glsl(GLSLstd450SSign), Op::OpExtInst},
      {"FindILsb", 1, {kInts32}, Glsl(GLSLstd450FindILsb), Op::OpExtInst},
      {"FindSMsb", 1, {kInts32}, Glsl(GLSLstd450FindSMsb), Op::OpExtInst},
      {"FindUMsb", 1, {kInts32}, Glsl(GLSLstd450FindUMsb), Op::OpExtInst},
      {"UMin", 1, {kInts, kSame}, Glsl(GLSLstd450UMin), Op::OpExtInst},
      {"UMax", 1, {kInts, kSame}, Glsl(GLSLstd450UMax), Op::OpExtInst},
      {"SMin", 1, {kInts, kSame}, Glsl(GLSLstd450SMin), Op::OpExtInst},
      {"SMax", 1, {kInts, kSame}, Glsl(GLSLstd450SMax), Op::OpExtInst},
      {"FAbs", 1, {kFloats}, Glsl(GLSLstd450FAbs), Op::OpExtInst},
      {"FSign", 1, {kFloats}, Glsl(GLSLstd450FSign), Op::OpExtInst},
      {"Floor", 1, {kFloats}, Glsl(GLSLstd450Floor), Op::OpExtInst},
      {"Ceil", 1, {kFloats}, Glsl(GLSLstd450Ceil), Op::OpExtInst},
      {"Trunc", 1, {kFloats}, Glsl(GLSLstd450Trunc), Op::OpExtInst},
      {"RoundEven", 1, {kFloats}, Glsl(GLSLstd450RoundEven), Op::OpExtInst},
      {"Fract", 1, {kFloats}, Glsl(GLSLstd450Fract), Op::OpExtInst},
      {"Sqrt", 1, {kFloats}, Glsl(GLSLstd450Sqrt), Op::OpExtInst},
      {"Sin", 1, {kFloats32}, Glsl(GLSLstd450Sin), Op::OpExtInst},
      {"Cos", 1, {kFloats32}, Glsl(GLSLstd450Cos), Op::OpExtInst},
      {"Exp2", 1, {kFloats32}, Glsl(GLSLstd450Exp2), Op::OpExtInst},
      {"Log2", 1, {kFloats32}, Glsl(GLSLstd450Log2), Op::OpExtInst},
      {"FMin", 1, {kFloats, kSame}, Glsl(GLSLstd450FMin), Op::OpExtInst},
      {"FMax", 1, {kFloats, kSame}, Glsl(GLSLstd450FMax), Op::OpExtInst},
      {"NMin", 1, {kFloats, kSame}, Glsl(GLSLstd450NMin), Op::OpExtInst},
      {"Step", 1, {kFloats, kSame}, Glsl(GLSLstd450Step), Op::OpExtInst},
      {"FMix", 1, {kFloats, kSame, kSame}, Glsl(GLSLstd450FMix), Op::OpExtInst},
      {"Fma", 1, {kFloats, kSame, kSame}, Glsl(GLSLstd450Fma), Op::OpExtInst},
      {"Length", 1, {kFloatVector}, Glsl(GLSLstd450Length, true), Op::OpExtInst},
      {"Reflect", 1, {kFloatVector, kSame}, Glsl(GLSLstd450Reflect), Op::OpExtInst},
  });
  return *table;
}

}  // namespace morph
