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
enum class Domain { kTotal, kPartial };

struct Signature {
  GLSLstd450 function;
  // The result and then the arguments: T is the first argument's type, and s that of its scalars.
  std::string_view types;
  Numbers numbers;
  Domain domain;
};

using enum Numbers;
using enum Domain;

constexpr Signature kSignatures[] = {
    {GLSLstd450Round, "TT", kFloats, kTotal},
    {GLSLstd450RoundEven, "TT", kFloats, kTotal},
    {GLSLstd450Trunc, "TT", kFloats, kTotal},
    {GLSLstd450FAbs, "TT", kFloats, kTotal},
    {GLSLstd450SAbs, "TT", kInts, kTotal},
    {GLSLstd450FSign, "TT", kFloats, kTotal},
    {GLSLstd450SSign, "TT", kInts, kTotal},
    {GLSLstd450Floor, "TT", kFloats, kTotal},
    {GLSLstd450Ceil, "TT", kFloats, kTotal},
    {GLSLstd450Fract, "TT", kFloats, kTotal},
    {GLSLstd450Radians, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Degrees, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Sin, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Cos, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Tan, "TT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Asin, "TT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Acos, "TT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Atan, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Sinh, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Cosh, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Tanh, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Asinh, "TT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Acosh, "TT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Atanh, "TT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Atan2, "TTT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Pow, "TTT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Exp, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Log, "TT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Exp2, "TT", kFloatsUpTo32Bits, kTotal},
    {GLSLstd450Log2, "TT", kFloatsUpTo32Bits, kPartial},
    {GLSLstd450Sqrt, "TT", kFloats, kPartial},
    {GLSLstd450InverseSqrt, "TT", kFloats, kPartial},
    {GLSLstd450MatrixInverse, "TT", kSquare, kPartial},
    {GLSLstd450Determinant, "sT", kSquare, kTotal},
    {GLSLstd450FMin, "TTT", kFloats, kTotal},
    {GLSLstd450UMin, "TTT", kInts, kTotal},
    {GLSLstd450SMin, "TTT", kInts, kTotal},
    {GLSLstd450FMax, "TTT", kFloats, kTotal},
    {GLSLstd450UMax, "TTT", kInts, kTotal},
    {GLSLstd450SMax, "TTT", kInts, kTotal},
    {GLSLstd450FClamp, "TTTT", kFloats, kPartial},
    {GLSLstd450UClamp, "TTTT", kInts, kPartial},
    {GLSLstd450SClamp, "TTTT", kInts, kPartial},
    {GLSLstd450FMix, "TTTT", kFloats, kTotal},
    {GLSLstd450Step, "TTT", kFloats, kTotal},
    {GLSLstd450SmoothStep, "TTTT", kFloats, kPartial},
    {GLSLstd450Fma, "TTTT", kFloats, kTotal},
    {GLSLstd450Length, "sT", kFloats, kTotal},
    {GLSLstd450Distance, "sTT", kFloats, kTotal},
    {GLSLstd450Cross, "TTT", kThreeFloats, kTotal},
    {GLSLstd450Normalize, "TT", kFloats, kPartial},
    {GLSLstd450FaceForward, "TTTT", kFloats, kTotal},
    {GLSLstd450Reflect, "TTT", kFloats, kTotal},
    {GLSLstd450Refract, "TTTs", kFloats, kPartial},
    {GLSLstd450FindILsb, "TT", kIntsOf32Bits, kTotal},
    {GLSLstd450FindSMsb, "TT", kIntsOf32Bits, kTotal},
    {GLSLstd450FindUMsb, "TT", kIntsOf32Bits, kTotal},
    {GLSLstd450NMin, "TTT", kFloats, kTotal},
    {GLSLstd450NMax, "TTT", kFloats, kTotal},
    {GLSLstd450NClamp, "TTTT", kFloats, kPartial},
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

bool IsTotalGlslFunction(uint32_t function) {
  const Signature* signature = SignatureOf(function);
  return signature != nullptr && signature->domain == kTotal;
}

}  // namespace morph
