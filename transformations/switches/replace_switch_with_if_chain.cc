// - OpSwitch %x %other 1 %one ...
// + OpSwitch %x %test
// + %test = OpLabel
// + %is_1 = OpIEqual %bool %x %uint_1
// + OpSelectionMerge %next None
// + OpBranchConditional %is_1 %one %next
// + %next = OpLabel ...
// + OpBranch %other
//
// The switch stays, with no cases, so that the arms can still break out of it.

#include <algorithm>
#include <utility>

#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/switches.pb.h"
#include "transformations/switches/switch_parts.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceSwitchWithIfChain;

Verdict Check(const Context& context, const Message& step) {
  const Switch parts(context.module().block(step.header_id()));
  const Type type = parts.selector.type();
  const auto leads_elsewhere = [&](const Switch::Case& entry) {
    return entry.target != parts.default_target;
  };
  const auto has_constant = [&](const Switch::Case& entry) {
    return !!FindSplat(context, type, entry.literal);
  };
  const Arms arms(context, parts.header);
  Verdict verdict =
      Verdict()
          .Require(std::ranges::any_of(parts.cases, leads_elsewhere),
                   "the block is not a switch with cases")
          .Require(arms.are_apart, "the arms are too large, or one falls into another")
          .Require(context.TraitsOf(type).is_data(),
                   "the module's capabilities allow no such comparison")
          .Require(
              std::ranges::all_of(parts.cases, has_constant) && context.FindType({Op::OpTypeBool}),
              "a constant or the bool type is missing")
          .Require(step.fresh_id_size() >= 3 * std::ssize(parts.cases),
                   "there are too few fresh ids")
          .Prove(
              context.facts().IsDead(parts.header) || !context.facts().IsIrrelevant(parts.selector),
              "the selector is irrelevant")
          .And(CheckNewUse(parts.selector));
  for (Block block : arms.blocks) verdict = verdict.And(CheckNesting(context, block));
  return verdict;
}

void Apply(Context& context, const Message& step) {
  Switch parts(context.module().block(step.header_id()));
  const Id bool_type = context.FindType({Op::OpTypeBool}).id();
  Editor edit = context.Edit();
  auto fresh = step.fresh_id().begin();
  const auto add_block_after = [&](Block anchor) {
    const Block block =
        edit.AddBlockAfter(anchor, *fresh++, {Op::OpBranch, 0, 0, {parts.default_target.id()}});
    edit.Inherit(block.label(), parts.header.label());
    return block;
  };
  const Block first = add_block_after(parts.header);
  Block block = first;
  std::erase_if(parts.cases,
                [&](const Switch::Case& entry) { return entry.target == parts.default_target; });
  while (!parts.cases.empty()) {
    const Block target = parts.cases.front().target;
    const auto add = [&](Op opcode, Id a, Id b) {
      return edit.InsertBefore(block.terminator(), {opcode, bool_type, *fresh++, {a, b}}).id();
    };
    Id condition = 0;
    for (const Switch::Case& entry : parts.cases) {
      if (entry.target != target) continue;
      const Id matches = add(Op::OpIEqual, parts.selector.id(),
                             FindSplat(context, parts.selector.type(), entry.literal).id());
      condition = condition ? add(Op::OpLogicalOr, condition, matches) : matches;
    }
    std::erase_if(parts.cases, [&](const Switch::Case& entry) { return entry.target == target; });
    const Block next = add_block_after(block);
    edit.InsertBefore(
        block.terminator(),
        {Op::OpSelectionMerge, 0, 0, {next.id(), Literal(spv::SelectionControlMask::MaskNone)}});
    edit.Replace(block.terminator(),
                 {Op::OpBranchConditional, 0, 0, {condition, target.id(), next.id()}});
    ChangeParent(context, target, parts.header, std::exchange(block, next).id());
  }
  ChangeParent(context, parts.default_target, parts.header, block.id());
  parts.default_target = first;
  parts.Write(context);
}

const RegisterTransformation kKind("Tests a switch's cases one after another.", Check, Apply);

}  // namespace
}  // namespace morph
