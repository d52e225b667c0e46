//   %block = OpLabel
// + %fresh = OpPhi %type %a %predecessor_1 %b %predecessor_2 ...
//
// The values are all equal, and so %fresh equals them.

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/plugin.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddOpPhiSynonym;

bool NamesEachPredecessorOnce(Block block, const Message& step) {
  absl::flat_hash_set<Id> unnamed;
  for (Block predecessor : block.Predecessors()) unnamed.insert(predecessor.id());
  const auto names_one = [&](const proto::UInt32Pair& pair) { return unnamed.erase(pair.first()); };
  return std::ranges::all_of(step.pred_to_id(), names_one) && unnamed.empty();
}

bool RecordsAFact(const Context& context, const Message& step) {
  return !context.facts().IsDead(context.module().block(step.block_id())) &&
         std::ranges::none_of(step.pred_to_id(), [&](const proto::UInt32Pair& pair) {
           return context.facts().IsIrrelevant(context.module().value(pair.second()));
         });
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Block block = module.block(step.block_id());
  Verdict verdict =
      Verdict()
          .Require(block, "the block is missing")
          .Require(!step.pred_to_id().empty() && NamesEachPredecessorOnce(block, step),
                   "the list is empty, or does not name each predecessor once")
          .Require(step.pred_to_id_size() < static_cast<int>(kMaxInstructionWords / 2),
                   "the phi would be too long");
  if (verdict.is_inapplicable()) return verdict;
  const Inst first = module.value(step.pred_to_id(0).second());
  const bool is_unrecorded = !RecordsAFact(context, step);
  for (const proto::UInt32Pair& pair : step.pred_to_id()) {
    const Inst value = module.value(pair.second());
    const Inst point = module.block(pair.first()).terminator();
    verdict =
        verdict.Require(context.IsAvailable(value, point), "a value is missing, or not available")
            .Require(value.type() == first.type(), "the values differ in type")
            .Prove(is_unrecorded || context.facts().synonyms().AreEqual({first}, {value}),
                   "the values are not known to be synonyms")
            .Prove(is_unrecorded || CanHaveSynonyms(context, value), "a value cannot have synonyms")
            .And(CheckNewUse(context, value, point));
  }
  return verdict.Vouch(context.TraitsOf(first.type()).is_data(), "a phi may not have that type");
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  NewInst phi = {Op::OpPhi, module.value(step.pred_to_id(0).second()).type_id(), step.fresh_id()};
  for (const proto::UInt32Pair& pair : step.pred_to_id()) phi.AddIds({pair.second(), pair.first()});
  const Inst synonym = context.Edit().InsertAfter(module.block(step.block_id()).label(), phi);
  if (!RecordsAFact(context, step)) return;
  for (const proto::UInt32Pair& pair : step.pred_to_id()) {
    context.facts().synonyms().Add({synonym}, {module.value(pair.second())});
  }
}

const RegisterTransformation kKind("Adds a phi of equal values.", Check, Apply);

}  // namespace
}  // namespace morph
