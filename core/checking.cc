#include "core/checking.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/context.h"
#include "core/io/status_macros.h"
#include "core/ir/module.h"

namespace morph {
namespace {

absl::Status Expect(bool holds, std::string_view what, Inst inst) {
  if (holds) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("stale ", what, " at ", spv::OpToString(inst.opcode()),
                                          " %", inst.id(), " in block %", inst.block().id()));
}

// In a form that does not depend on indices, or on the order of edits.
std::vector<std::array<uint32_t, 4>> Summary(Chain<Use> uses) {
  std::vector<std::array<uint32_t, 4>> summary;
  for (Use use : uses) {
    const Inst user = use.user();
    summary.push_back(
        {static_cast<uint32_t>(user.opcode()), user.id(), user.block().id(), use.position()});
  }
  std::ranges::sort(summary);
  return summary;
}

absl::Status CheckTables(const Module& module) {
  MORPH_ASSIGN_OR_RETURN(const Module fresh, Module::Parse(module.Write()));
  Inst twin = *fresh.instructions().begin();
  for (Inst inst : module.instructions()) {
    MORPH_RETURN_IF_ERROR(Expect(!inst.next() || inst.IsBefore(inst.next()), "order", inst));
    MORPH_RETURN_IF_ERROR(Expect(!inst.id() || module.def(inst.id()) == inst, "definition", inst));
    MORPH_RETURN_IF_ERROR(Expect(inst.type_id() == twin.type_id(), "type", inst));
    MORPH_RETURN_IF_ERROR(Expect(inst.block().id() == twin.block().id() &&
                                     inst.function().id() == twin.function().id() &&
                                     module.IsGlobal(inst) == fresh.IsGlobal(twin),
                                 "place", inst));
    MORPH_RETURN_IF_ERROR(
        Expect((inst.block().terminator() == inst) == (twin.block().terminator() == twin),
               "terminator", inst));
    MORPH_RETURN_IF_ERROR(
        Expect(inst.function().entry().id() == twin.function().entry().id(), "entry", inst));
    MORPH_RETURN_IF_ERROR(Expect(Summary(inst.uses()) == Summary(twin.uses()) &&
                                     Summary(inst.annotations()) == Summary(twin.annotations()),
                                 "uses", inst));
    twin = twin.next();
  }
  return absl::OkStatus();
}

absl::Status CheckControlFlow(const ControlFlow& flow, const ControlFlow& fresh, Block block) {
  MORPH_RETURN_IF_ERROR(
      Expect(flow.IsReachable(block) == fresh.IsReachable(block) &&
                 flow.ImmediateDominator(block) == fresh.ImmediateDominator(block),
             "dominator", block.label()));
  MORPH_RETURN_IF_ERROR(
      Expect(flow.NestingOf(block) == fresh.NestingOf(block), "construct", block.label()));
  // All pairs would take too long in a huge function, and edits disturb neighbours.
  int remaining = 32;
  for (Block other = block; other && remaining-- > 0; other = other.next()) {
    MORPH_RETURN_IF_ERROR(Expect(flow.Dominates(block, other) == fresh.Dominates(block, other) &&
                                     flow.Dominates(other, block) == fresh.Dominates(other, block),
                                 "dominance", block.label()));
  }
  return absl::OkStatus();
}

// Pools grow in order of index.
bool IsPooled(const Pools& pools, Inst inst) {
  const auto is_in = [&](absl::Span<const uint32_t> pool) {
    return std::ranges::binary_search(pool, inst.index());
  };
  if (inst.AsType()) return is_in(pools.types());
  if (inst.block() && !inst.Is(Op::OpLabel) && !inst.IsDebugInfo() && !is_in(pools.code())) {
    return false;
  }
  return !inst.IsValue() ||
         std::ranges::all_of(ValueGroup::Holding(inst.type()), [&](ValueGroup group) {
           return is_in(pools.Values(inst.function(), group));
         });
}

// Judgements are not recomputed, since a dead edge would spoil ones that are still true. But no
// live operation may count as defined while it takes an undefined operand.
bool HidesAnUndefinedOperand(const Context& context, Inst inst) {
  const auto is_undefined = [&](Inst value) {
    return value.IsValue() && context.definedness().Of(value) == Definedness::Level::kUndefined;
  };
  if (!inst.block() || !inst.IsValue() || is_undefined(inst) || context.IsDead(inst) ||
      inst.Is(Op::OpPhi, Op::OpFunctionCall, Op::OpVariable)) {
    return false;
  }
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (is_undefined(inst.operand(i))) return true;
  }
  return false;
}

}  // namespace

absl::Status CheckAnalyses(const Context& context, bool all_steps_were_proven) {
  const Module& module = context.module();
  MORPH_RETURN_IF_ERROR(CheckTables(module));
  const ControlFlow flow;
  const TypeTraits types(module);
  const Declarations declarations(module);
  const CallGraph calls(module);
  for (Inst inst : module.instructions()) {
    MORPH_RETURN_IF_ERROR(Expect(IsPooled(context.pools(), inst), "pool", inst));
    MORPH_RETURN_IF_ERROR(Expect(!all_steps_were_proven || !HidesAnUndefinedOperand(context, inst),
                                 "definedness", inst));
    if (inst.Is(Op::OpLabel)) {
      MORPH_RETURN_IF_ERROR(CheckControlFlow(context.flow(), flow, inst.block()));
    }
    if (inst.Is(Op::OpFunction)) {
      MORPH_RETURN_IF_ERROR(Expect(context.calls().EntryPointsReaching(inst.function()) ==
                                       calls.EntryPointsReaching(inst.function()),
                                   "entry points", inst));
    }
    if (inst.Is(Op::OpFunction) || module.IsGlobal(inst)) {
      MORPH_RETURN_IF_ERROR(Expect(
          std::ranges::is_permutation(context.calls().Referrers(inst), calls.Referrers(inst)),
          "referrers", inst));
      MORPH_RETURN_IF_ERROR(
          Expect(context.TraitsOf(inst.AsType()) == types.Of(inst.AsType()), "traits", inst));
      MORPH_RETURN_IF_ERROR(Expect(context.declarations().FindAll(module, inst.Copy()) ==
                                       declarations.FindAll(module, inst.Copy()),
                                   "declarations", inst));
    }
    const absl::Span<const Id> synonyms = context.facts().synonyms().ClassOf(inst);
    MORPH_RETURN_IF_ERROR(
        Expect(std::ranges::all_of(synonyms, [&](Id id) { return !!module.value(id); }), "synonyms",
               inst));
  }
  return absl::OkStatus();
}

}  // namespace morph
