#include "transformations/known_values.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/rules/calls.h"
#include "core/rules/glsl_functions.h"

namespace morph {

std::optional<uint64_t> KnownBitsOf(const Context& context, Inst value) {
  constexpr size_t kMostSynonyms = 64;
  if (!CanHaveSynonyms(context, value)) return std::nullopt;
  if (value.Is(Op::OpConstant)) return value.ConstantBits();
  for (Id id : context.facts().synonyms().ClassOf(value).subspan(0, kMostSynonyms)) {
    const Inst synonym = context.module().def(id);
    if (synonym.Is(Op::OpConstant)) return synonym.ConstantBits();
  }
  return std::nullopt;
}

Inst FindWord(const Context& context, uint32_t value) {
  return FindSplat(context, context.FindType({Op::OpTypeInt, 0, 0, {Literal(32), Literal(0)}}),
                   value);
}

Inst FindGlslImport(const Module& module) {
  for (Inst inst : module.instructions()) {
    if (IsGlslImport(inst)) return inst;
    if (inst.Is(Op::OpMemoryModel)) break;
  }
  return module.none();
}

bool RunsOnlyInCompute(const Context& context, Function function) {
  const auto is_compute = [](Inst entry_point) {
    return StageOf(entry_point) == spv::ExecutionModel::GLCompute;
  };
  if (!function || context.module().Has(spv::Capability::Linkage)) return false;
  const SmallVector<Inst> entry_points = context.calls().EntryPointsReaching(function);
  return !entry_points.empty() && std::ranges::all_of(entry_points, is_compute);
}

}  // namespace morph
