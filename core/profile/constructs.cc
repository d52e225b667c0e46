#include "core/profile/constructs.h"

#include <vector>

#include "absl/base/no_destructor.h"
#include "core/analysis/constant_values.h"

namespace morph {
namespace {

bool IsNonFinite(Inst constant) {
  return constant.type().is_float() && !IsFinite(constant.ConstantBits(), constant.type());
}

bool IsPointerOrHandle(Inst value) {
  return !value.type().is_scalar() && !value.type().is_composite();
}

}  // namespace

absl::Span<const Construct> Construct::All() {
  using enum Op;
  static const absl::NoDestructor<std::vector<Construct>> kAll(std::vector<Construct>{
      {"chosen_pointers", {OpPhi, OpSelect, OpUndef, OpConstantNull}, IsPointerOrHandle},
      {"doubles", {OpTypeFloat}, [](Inst type) { return type.AsType().width() > 32; }},
      {"empty_structs", {OpTypeStruct}, [](Inst type) { return type.word_count() == 0; }},
      {"non_32_bit_integers", {OpTypeInt}, [](Inst type) { return type.AsType().width() != 32; }},
      {"non_finite_constants", {OpConstant}, IsNonFinite},
  });
  return *kAll;
}

}  // namespace morph
