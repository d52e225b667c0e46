#include "core/rules/glsl_functions.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "absl/types/span.h"
#include "core/ir/module.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph {
namespace {

enum class Numbers { kFloats, kFloatsUpTo32Bits, kThreeFloats, kInts, kIntsOf32Bits, kSquare };

struct Signature {
  GLSLstd450 function;
  // The result and then the arguments: T is the first argument's type, and s that of its scalars.
  std::string_view types;
  Numbers numbers;
};

using enum Numbers;

constexpr Signature kSignatures[] = {
    {GLSLstd450Round, "TT", kFloats},
    {GLSLstd450RoundEven, "TT", kFloats},
    {GLSLstd450Trunc, "TT", kFloats},
    {GLSLstd450FAbs, "TT", kFloats},
    {GLSLstd450SAbs, "TT", kInts},
    {GLSLstd450FSign, "TT", kFloats},
    {GLSLstd450SSign, "TT", kInts},
    {GLSLstd450Floor, "TT", kFloats},
    {GLSLstd450Ceil, "TT", kFloats},
    {GLSLstd450Fract, "TT", kFloats},
    {GLSLstd450Radians, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Degrees, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Sin, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Cos, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Tan, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Asin, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Acos, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Atan, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Sinh, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Cosh, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Tanh, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Asinh, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Acosh, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Atanh, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Atan2, "TTT", kFloatsUpTo32Bits},
    {GLSLstd450Pow, "TTT", kFloatsUpTo32Bits},
    {GLSLstd450Exp, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Log, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Exp2, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Log2, "TT", kFloatsUpTo32Bits},
    {GLSLstd450Sqrt, "TT", kFloats},
    {GLSLstd450InverseSqrt, "TT", kFloats},
    {GLSLstd450MatrixInverse, "TT", kSquare},
    {GLSLstd450Determinant, "sT", kSquare},
    {GLSLstd450FMin, "TTT", kFloats},
    {GLSLstd450UMin, "TTT", kInts},
    {GLSLstd450SMin, "TTT", kInts},
    {GLSLstd450FMax, "TTT", kFloats},
    {GLSLstd450UMax, "TTT", kInts},
    {GLSLstd450SMax, "TTT", kInts},
    {GLSLstd450FClamp, "TTTT", kFloats},
    {GLSLstd450UClamp, "TTTT", kInts},
    {GLSLstd450SClamp, "TTTT", kInts},
    {GLSLstd450FMix, "TTTT", kFloats},
    {GLSLstd450Step, "TTT", kFloats},
    {GLSLstd450SmoothStep, "TTTT", kFloats},
    {GLSLstd450Fma, "TTTT", kFloats},
    {GLSLstd450Length, "sT", kFloats},
    {GLSLstd450Distance, "sTT", kFloats},
    {GLSLstd450Cross, "TTT", kThreeFloats},
    {GLSLstd450Normalize, "TT", kFloats},
    {GLSLstd450FaceForward, "TTTT", kFloats},
    {GLSLstd450Reflect, "TTT", kFloats},
    {GLSLstd450Refract, "TTTs", kFloats},
    {GLSLstd450FindILsb, "TT", kIntsOf32Bits},
    {GLSLstd450FindSMsb, "TT", kIntsOf32Bits},
    {GLSLstd450FindUMsb, "TT", kIntsOf32Bits},
    {GLSLstd450NMin, "TTT", kFloats},
    {GLSLstd450NMax, "TTT", kFloats},
    {GLSLstd450NClamp, "TTTT", kFloats},
};

const Signature* SignatureOf(uint32_t function) {
  for (const Signature& signature : kSignatures) {
    if (static_cast<uint32_t>(signature.function) == function) return &signature;
  }
  return nullptr;
}

bool Holds(Type type, Numbers numbers) {
  const Type scalar = type.scalar();
  switch (numbers) {
    case kFloats:
      return scalar.is_float();
    case kFloatsUpTo32Bits:
      return scalar.is_float() && scalar.width() <= 32;
    case kThreeFloats:
      return scalar.is_float() && type.component_count() == 3;
    case kInts:
      return scalar.is_int();
    case kIntsOf32Bits:
      return scalar.is_int() && scalar.width() == 32;
    case kSquare:
      return type.Is(Op::OpTypeMatrix) &&
             type.component_count() == type.component(0).component_count();
  }
  return false;
}

}  // namespace

bool IsGlslImport(Inst inst) {
  return inst.Is(Op::OpExtInstImport) &&
         inst.StringAt(at::OpExtInstImport::kName) == "GLSL.std.450";
}

bool FitsGlslSignature(uint32_t function, Type result, absl::Span<const Type> arguments) {
  const Signature* signature = SignatureOf(function);
  if (signature == nullptr || signature->types.size() != arguments.size() + 1) return false;
  const Type whole = arguments.front();
  const Type scalar = (whole.is_composite() ? whole.component(0) : whole).scalar();
  const auto fits = [&](Type type, char letter) {
    return type == (letter == 'T' ? whole : scalar);
  };
  return Holds(whole, signature->numbers) && fits(result, signature->types.front()) &&
         std::ranges::equal(arguments, signature->types.substr(1), fits);
}

}  // namespace morph
