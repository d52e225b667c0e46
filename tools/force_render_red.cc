#include "tools/force_render_red.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/placement.h"
#include "core/ir/decorations.h"
#include "core/rules/calls.h"
#include "core/rules/values.h"

namespace morph {
namespace {

Inst Declare(Context& context, NewInst shape) {
  const SmallVector<Inst> found = context.declarations().FindAll(context.module(), shape);
  shape.result = context.module().id_bound();
  return found.empty() ? context.Edit().AddGlobal(shape) : found.front();
}

Id Insert(Context& context, Inst point, NewInst inst) {
  inst.result = context.module().id_bound();
  return context.Edit().InsertBefore(point, inst).id();
}

Inst FindColourOutput(Inst entry_point) {
  for (uint32_t i = 0; i < entry_point.word_count(); ++i) {
    const Inst variable = entry_point.operand(i);
    const Type type = variable.type().pointee();
    if (variable.type().storage_class() == spv::StorageClass::Output &&
        FindDecoration(variable, spv::Decoration::Location) == 0u &&
        FindDecoration(variable, spv::Decoration::Index).value_or(0) == 0 &&
        type.component_count() == 4 && type.scalar().is_float() && type.scalar().width() == 32) {
      return variable;
    }
  }
  return entry_point.module().none();
}

Id FalseCondition(Context& context, Inst point) {
  const Module& module = context.module();
  const Type boolean = Declare(context, {Op::OpTypeBool}).AsType();
  for (const KnownUniform& uniform : context.facts().uniforms()) {
    const Type type = module.type(uniform.type);
    if (type.width() != 32 ||
        !CheckNewUse(context, module.def(uniform.variable), point).is_certain())
      continue;
    const Type word = Declare(context, {Op::OpTypeInt, 0, 0, {Literal(32), Literal(0)}}).AsType();
    const Inst pointer = Declare(
        context, {Op::OpTypePointer, 0, 0, {Literal(spv::StorageClass::Uniform), type.id()}});
    NewInst chain = {Op::OpAccessChain, pointer.id(), 0, {uniform.variable}};
    for (uint32_t index : uniform.path)
      chain.AddIds({Declare(context, ScalarConstantOf(word, index)).id()});
    const Id loaded =
        Insert(context, point, {Op::OpLoad, type.id(), 0, {Insert(context, point, chain)}});
    const Id known = Declare(context, ScalarConstantOf(type, uniform.words.front())).id();
    return Insert(
        context, point,
        {type.is_int() ? Op::OpINotEqual : Op::OpFOrdNotEqual, boolean.id(), 0, {loaded, known}});
  }
  return Declare(context, ScalarConstantOf(boolean, 0)).id();
}

}  // namespace

absl::Status ForceRenderRed(Context& context) {
  const Module& module = context.module();
  std::vector<Inst> entry_points = module.EntryPoints();
  std::erase_if(entry_points,
                [](Inst inst) { return StageOf(inst) != spv::ExecutionModel::Fragment; });
  if (entry_points.size() != 1)
    return absl::InvalidArgumentError("--force-render-red needs exactly one fragment entry point");
  const Inst output = FindColourOutput(entry_points.front());
  if (!output)
    return absl::InvalidArgumentError(
        "--force-render-red needs an output of four floats at location 0");

  const Block entry = FunctionOf(entry_points.front()).entry();
  Inst first = entry.label().next();
  while (IsTiedToItsBlock(first)) first = first.next();
  Editor editor = context.Edit();
  const Block old_code = editor.SplitBlock(first, module.id_bound());

  const Inst branch = entry.terminator();
  const Type colour = output.type().pointee();
  const Id zero = Declare(context, ScalarConstantOf(colour.scalar(), 0)).id();
  const Id one =
      Declare(context, ScalarConstantOf(colour.scalar(), BitsOfOne(colour.scalar()))).id();
  const Id red =
      Declare(context, {Op::OpConstantComposite, colour.id(), 0, {one, zero, zero, one}}).id();
  editor.InsertBefore(branch, {Op::OpStore, 0, 0, {output.id(), red}});
  const Id condition = FalseCondition(context, branch);

  Block last = old_code;
  while (last.next()) last = last.next();
  const Inst exit = editor.InsertAfter(last.terminator(), {Op::OpLabel, 0, module.id_bound()});
  editor.InsertAfter(exit, {Op::OpReturn});
  const Inst merge = editor.InsertBefore(
      branch,
      {Op::OpSelectionMerge, 0, 0, {exit.id(), Literal(spv::SelectionControlMask::MaskNone)}});
  editor.Remove(branch);
  editor.InsertAfter(merge, {Op::OpBranchConditional, 0, 0, {condition, old_code.id(), exit.id()}});
  context.FinishStep();
  return absl::OkStatus();
}

}  // namespace morph
