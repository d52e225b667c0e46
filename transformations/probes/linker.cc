#include "transformations/probes/linker.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <tuple>
#include <vector>

#include "core/ir/decorations.h"

namespace morph {
namespace {

Function EntryFunction(const Module& module) {
  const std::vector<Inst> entry_points = module.EntryPoints();
  const Inst entry_point = entry_points.size() == 1 ? entry_points[0] : module.none();
  return entry_point.operand(at::OpEntryPoint::kEntryPoint).function();
}

Inst SameImport(const Module& program, Inst import) {
  for (Inst inst : program.instructions()) {
    if (inst.Is(Op::OpMemoryModel)) break;
    if (inst.Is(Op::OpExtInstImport) && inst.WordsFrom(0) == import.WordsFrom(0)) return inst;
  }
  return program.none();
}

bool HasSameDecorations(Inst a, Inst b) {
  if (a.annotations().empty() && b.annotations().empty()) return true;
  return std::ranges::equal(DecorationsOf(a), DecorationsOf(b), [](const auto& x, const auto& y) {
    return std::tie(x.kind, x.member, x.argument) == std::tie(y.kind, y.member, y.argument);
  });
}

class Linker {
 public:
  Linker(Context& program, const Module& probe)
      : program_(program), editor_(program.Edit()), probe_(probe), ids_(probe.id_bound()) {}

  void Run() && {
    for (Inst global : UsedGlobals()) LinkGlobal(global);
    const Function main = EntryFunction(probe_);
    Splice(main);
    for (Function function : probe_.Functions()) {
      if (function == main) continue;
      for (Inst inst : Chain(function.definition(), function.end().next())) {
        editor_.Append(Translated(inst));
        Annotate(inst);
      }
    }
  }

 private:
  std::vector<Inst> UsedGlobals() const {
    std::vector<Inst> globals;
    for (Inst inst : probe_.globals()) globals.push_back(inst);
    std::vector<bool> is_used(probe_.inst_bound());
    for (Inst inst : globals | std::views::reverse) {
      for (Use use : inst.uses()) {
        if (use.user().function() || is_used[use.user().index()]) is_used[inst.index()] = true;
      }
    }
    std::erase_if(globals, [&](Inst inst) { return !is_used[inst.index()]; });
    return globals;
  }

  Id Map(Id id) {
    if (id == 0 || ids_[id] != 0) return ids_[id];
    const Inst definition = probe_.def(id);
    return ids_[id] = definition.Is(Op::OpExtInstImport)
                          ? SameImport(program_.module(), definition).id()
                          : program_.TakeOverflowId();
  }

  NewInst Shape(Inst inst) {
    NewInst shape = inst.Copy();
    shape.result = 0;
    shape.type = Map(shape.type);
    for (Operand& operand : shape.operands) {
      if (operand.kind == WordKind::kId) operand.value = Map(operand.value);
    }
    return shape;
  }

  NewInst Translated(Inst inst) {
    NewInst translated = Shape(inst);
    translated.result = Map(inst.id());
    return translated;
  }

  void Annotate(Inst inst) {
    for (Use use : inst.annotations()) {
      if (use.position() == 0 && ClassOf(use.user().opcode()) == OpcodeClass::kAnnotation) {
        editor_.AddDecoration(Shape(use.user()));
      }
    }
  }

  Inst FindShared(Inst global, const NewInst& shape) const {
    const Module& module = program_.module();
    const auto is_same = [&](Inst other) { return HasSameDecorations(global, other); };
    if (!global.IsVariable()) return program_.declarations().FindFirst(module, shape, is_same);
    if (HasDecoration(global, spv::Decoration::Binding) ||
        HasDecoration(global, spv::Decoration::BuiltIn)) {
      for (Use use : module.def(shape.type).uses()) {
        if (use.user().IsVariable() && is_same(use.user())) return use.user();
      }
    }
    return module.none();
  }

  void LinkGlobal(Inst global) {
    NewInst shape = Shape(global);
    if (const Inst shared = FindShared(global, shape); shared && ids_[global.id()] == 0) {
      ids_[global.id()] = shared.id();
      return;
    }
    shape.result = Map(global.id());
    const spv::StorageClass storage = editor_.AddGlobal(shape).type().storage_class();
    Annotate(global);
    // Later versions list every variable, which the editor sees to.
    if (global.IsVariable() && program_.module().version() < Version(1, 4) &&
        (storage == spv::StorageClass::Input || storage == spv::StorageClass::Output)) {
      editor_.AppendOperands(program_.module().EntryPoints()[0], {shape.result});
    }
  }

  void Splice(Function from) {
    const Function to = EntryFunction(program_.module());
    const Inst old_return = to.end().previous();
    ids_[from.id()] = to.id();
    ids_[from.entry().id()] = old_return.block().id();
    editor_.Remove(old_return);
    for (Inst inst : Chain(from.entry().label().next(), from.end())) {
      editor_.InsertAfter(inst.IsVariable() ? to.entry().label() : to.end().previous(),
                          Translated(inst));
      Annotate(inst);
    }
  }

  Context& program_;
  Editor editor_;
  const Module& probe_;
  // From the probe's ids to the program's.
  std::vector<Id> ids_;
};

bool IsLinkable(const Module& program, Inst inst) {
  if (inst.Is(Op::OpExtInstImport)) return static_cast<bool>(SameImport(program, inst));
  return !inst.Is(Op::OpString, Op::OpDecorationGroup, Op::OpDecorateId, Op::OpTypeForwardPointer,
                  Op::OpExtInstWithForwardRefsKHR) &&
         ClassOf(inst.opcode()) != OpcodeClass::kGraph;
}

}  // namespace

Verdict CheckLinkable(const Context& program, const Module& probe) {
  bool is_plain = true;
  for (Inst inst : probe.instructions()) is_plain &= IsLinkable(program.module(), inst);
  return Verdict()
      .Require(program.has_overflow_ids(), "there are no ids for it")
      .Require(EntryFunction(program.module()).end().previous().Is(Op::OpReturn),
               "the module must have one entry point, whose last block returns")
      .Require(EntryFunction(probe).entry(), "the probe must have one entry point")
      .Require(is_plain, "the probe holds what cannot be linked");
}

void LinkProbe(Context& program, const Module& probe) { Linker(program, probe).Run(); }

}  // namespace morph
