//   %entry = OpLabel
// - the region, up to its exit's merge instruction or terminator
// + %call = OpFunctionCall %struct %function %inputs...
// + %output = OpCompositeExtract %type %call 0 ...
//   the exit's merge instruction and terminator
//
// + %function = OpFunction %struct None %function_type
// + a parameter for each input, and the region, with fresh ids for the inputs and outputs
// + %result = OpCompositeConstruct %struct %outputs...
// + OpReturnValue %result
//
// Without outputs the function is void. It is never livesafe, even if the old one is, since the
// region may rely on what its inputs are.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/analysis/effects.h"
#include "core/analysis/region_values.h"
#include "core/analysis/regions.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/composites.h"
#include "core/rules/signatures.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationOutlineFunction;

using spv::Decoration::NonUniform;
using spv::Decoration::RelaxedPrecision;

Region RegionOf(const Context& context, const Message& step) {
  const Module& module = context.module();
  return {context.flow(), module.block(step.entry_block()), module.block(step.exit_block())};
}

Verdict CheckShape(const Region& region) {
  const Block entry = region.entry();
  const auto is_in_body = [&](Block block) { return IsInBody(region, block.terminator()); };
  const auto is_opaque = [&](Inst inst) {
    return IsInBody(region, inst) && EffectsOf(inst).is_opaque;
  };
  return Verdict()
      .Require(region && !region.HasUnreachablePredecessor(),
               "the blocks do not bound a single-entry, single-exit region")
      .Require(!entry.is_loop_header() && !region.exit().is_loop_header() &&
                   std::ranges::none_of(entry.Predecessors(), is_in_body),
               "the entry or the exit heads a loop")
      .Require(region.RespectsConstructs(), "the region holds only part of a construct")
      .Require(entry.Phis().empty() && !IsTiedToItsBlock(entry.label().next()),
               "the entry holds a phi, a variable or a function's debug definition")
      .Prove(std::ranges::none_of(region.Instructions(), is_opaque),
             "the region holds an instruction that is not classified");
}

Verdict CheckCrossing(const Context& context, const Message& step, const FreshIdMap& fresh,
                      Inst value) {
  return Verdict()
      .Require(value.IsValue(), "an input or an output is not a value")
      .Require(fresh.CanMap(context, value.id()), "an input or an output has no fresh id")
      .Prove(step.keep_decorations() || !IsDecorated(value), "a decoration would be lost")
      .Prove(!value.type().is_pointer() ||
                 HasOnlyDecorations(value,
                                    {RelaxedPrecision, spv::Decoration::Restrict,
                                     spv::Decoration::Alignment, spv::Decoration::FuncParamAttr}),
             "a pointer's decoration would be lost");
}

Verdict Check(const Context& context, const Message& step) {
  const Region region = RegionOf(context, step);
  if (!region.entry() || !region.exit()) return Verdict().Require(false, "a block is missing");
  Verdict verdict = CheckShape(region);
  if (verdict.is_inapplicable()) return verdict;
  const std::vector<Inst> inputs = InputsOf(region);
  const std::vector<Inst> outputs = OutputsOf(region);
  const FreshIdMap parameters(step.input_id_to_fresh_id());
  for (Inst input : inputs) {
    verdict = verdict.And(CheckCrossing(context, step, parameters, input))
                  .And(CheckArgument(context, input, region.entry().label().next()));
  }
  const FreshIdMap results(step.output_id_to_fresh_id());
  for (Inst output : outputs) {
    // A struct is judged as a whole, so one undefined member would spoil the others.
    const bool is_unlike = WouldSpoil(context, output, outputs.front()) ||
                           WouldSpoil(context, outputs.front(), output);
    verdict = verdict.And(CheckCrossing(context, step, results, output))
                  .And(CheckComponentType(context, output.type()))
                  .And(CheckNewUse(output))
                  .Prove(!is_unlike, "the struct would mix defined and undefined values");
  }
  return verdict
      .Require(inputs.size() <= kMaxParameters && outputs.size() <= kMaxStructMembers,
               "there are too many inputs or outputs")
      .Require(!outputs.empty() || context.FindType({Op::OpTypeVoid}), "the void type is missing");
}

// The other decorations are about the operation that makes a value, not about the value.
void ShareValueDecorations(Editor& editor, Inst from, Inst to) {
  for (spv::Decoration kind : {RelaxedPrecision, NonUniform}) {
    if (HasDecoration(from, kind)) {
      editor.AddDecoration({Op::OpDecorate, 0, 0, {to.id(), Literal(kind)}});
    }
  }
}

Function AddEmptyFunction(Context& context, const Message& step, absl::Span<const Inst> inputs,
                          absl::Span<const Inst> outputs) {
  Editor editor = context.Edit();
  NewInst members = {Op::OpTypeStruct, 0, step.new_function_struct_return_type_id()};
  for (Inst output : outputs) members.AddIds({output.type_id()});
  const Id result =
      outputs.empty() ? context.FindType({Op::OpTypeVoid}).id() : editor.AddGlobal(members).id();
  NewInst signature = {Op::OpTypeFunction, 0, step.new_function_type_id(), {result}};
  for (Inst input : inputs) signature.AddIds({input.type_id()});
  Inst type = context.FindType(signature);
  if (!type) type = editor.AddGlobal(signature);
  editor.Append({Op::OpFunction,
                 result,
                 step.new_function_id(),
                 {Literal(spv::FunctionControlMask::MaskNone), type.id()}});
  return editor.Append({Op::OpFunctionEnd}).function();
}

// Gives the region's body ids of its own for what crosses the boundary. Returns those of the
// outputs.
SmallVector<Id> Detach(Context& context, const Message& step, const Region& region,
                       Function function, absl::Span<const Inst> inputs,
                       absl::Span<const Inst> outputs) {
  Editor editor = context.Edit();
  const auto is_in_body = [&](Use use) { return IsInBody(region, use.user()); };
  FreshIdMap parameters(step.input_id_to_fresh_id());
  for (Inst input : inputs) {
    const Inst parameter = editor.InsertBefore(
        function.end(),
        {Op::OpFunctionParameter, input.type_id(), parameters.Map(context, input.id())});
    // What a pointer leads to is judged at the call, where a variable may not be written yet.
    if (!input.type().is_pointer()) editor.Inherit(parameter, input);
    if (context.facts().HasIrrelevantPointee(input))
      context.facts().MarkPointeeIrrelevant(parameter);
    if (step.keep_decorations()) ShareValueDecorations(editor, input, parameter);
    editor.ReplaceUsesIf(input, parameter.id(), is_in_body);
  }
  FreshIdMap results(step.output_id_to_fresh_id());
  SmallVector<Id> inner_ids;
  for (Inst output : outputs) {
    NewInst copy = output.Copy();
    copy.result = inner_ids.emplace_back(results.Map(context, output.id()));
    const Inst inner = editor.InsertBefore(output, copy);
    editor.Inherit(inner, output);
    editor.ReplaceUsesIf(output, inner.id(), is_in_body);
    if (!step.keep_decorations()) continue;
    editor.Transfer(Annotations::kMove, output, inner.id());
    ShareValueDecorations(editor, inner, output);
  }
  return inner_ids;
}

// Leaves the entry with only `tail`, the exit's merge instruction or terminator, and what follows
// it. Returns the last instruction of the moved exit, which still lacks a terminator.
Inst MoveBody(Editor& editor, const Region& region, Inst tail, Inst label) {
  const Block entry = region.entry();
  const Block exit = region.exit();
  editor.Inherit(label, entry.label());
  Inst last = label;
  for (const Inst end = entry == exit ? tail : entry.terminator().next();
       entry.label().next() != end; last = last.next()) {
    editor.MoveAfter(last, entry.label().next());
  }
  if (entry == exit) return last;

  const auto is_parent = [](Use use) { return use.user().Is(Op::OpPhi); };
  editor.ReplaceUsesIf(entry.label(), label.id(), is_parent);
  editor.ReplaceUsesIf(exit.label(), entry.id(), is_parent);
  for (Block block : region.blocks()) {
    if (block != entry) editor.MoveBlockBefore(label.function().end(), block);
  }
  last = tail.previous();
  editor.MoveAfter(entry.label(), exit.terminator());
  if (tail.IsMerge()) editor.MoveAfter(entry.label(), tail);
  return last;
}

void Apply(Context& context, const Message& step) {
  const Region region = RegionOf(context, step);
  const std::vector<Inst> inputs = InputsOf(region);
  const std::vector<Inst> outputs = OutputsOf(region);
  const Function function = AddEmptyFunction(context, step, inputs, outputs);
  const Id type = function.definition().type_id();
  const SmallVector<Id> results = Detach(context, step, region, function, inputs, outputs);

  Editor editor = context.Edit();
  const Inst tail = region.exit().merge() ? region.exit().merge() : region.exit().terminator();
  const Inst label =
      editor.InsertBefore(function.end(), {Op::OpLabel, 0, step.new_function_region_entry_block()});
  const Inst last = MoveBody(editor, region, tail, label);
  if (outputs.empty()) {
    editor.InsertAfter(last, {Op::OpReturn});
  } else {
    const Inst packed = editor.InsertAfter(
        last, NewInst{Op::OpCompositeConstruct, type, step.new_callee_result_id()}.AddIds(results));
    editor.InsertAfter(packed, {Op::OpReturnValue, 0, 0, {packed.id()}});
  }

  NewInst call = {Op::OpFunctionCall, type, step.new_caller_result_id(), {function.id()}};
  for (Inst input : inputs) call.AddIds({input.id()});
  editor.InsertBefore(tail, call);
  for (uint32_t i = 0; i < outputs.size(); ++i) {
    editor.Replace(outputs[i],
                   {Op::OpCompositeExtract, outputs[i].type_id(), 0, {call.result, Literal(i)}});
    editor.MoveBefore(tail, outputs[i]);
  }
}

const RegisterTransformation kKind("Moves a region to a new function, and calls that.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
