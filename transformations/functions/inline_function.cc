// + copies of the callee's variables, at the start of the caller
//   ...
// - %result = OpFunctionCall %type %callee %arguments...
// + copies of the callee's blocks, with the arguments for its parameters, and for its one return
// + %result = OpCopyObject %type %returned
//   OpBranch %next

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "core/analysis/effects.h"
#include "core/analysis/operand_roles.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/returns.h"
#include "core/rules/signatures.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationInlineFunction;

Function CalleeOf(Inst call) { return call.operand(at::OpFunctionCall::kFunction).function(); }

// Scopes and declarations describe the callee, and would be wrong in the caller.
bool DescribesSource(Inst inst) {
  return inst.IsDebugInfo() && inst.id() &&
         absl::StrContains(inst.operand(at::OpExtInst::kSet).StringAt(0), "DebugInfo");
}

// What is copied: all that follows the first label.
std::vector<Inst> BodyOf(Function callee) {
  std::vector<Inst> body;
  for (Inst inst : Chain<Inst>(callee.entry().label().next(), callee.end())) {
    if (inst.block() && !DescribesSource(inst)) body.push_back(inst);
  }
  return body;
}

// Null if the callee never returns.
Inst ReturnOf(Inst call, absl::Span<const Inst> body) {
  const auto found = std::ranges::find_if(body, IsReturn);
  return found == body.end() ? call.module().none() : *found;
}

// Each use of an irrelevant id may be changed on its own, while those of a parameter must agree.
bool LoosensUses(const Context& context, Inst call, Inst parameter, Inst argument) {
  return context.facts().IsIrrelevant(argument) && !context.facts().IsIrrelevant(parameter) &&
         !context.IsDead(call);
}

// A constant index, say, must be in range even where it never runs. The answer decides what a
// stored step makes, so it must not come to depend on what is known of extended instructions.
bool ExposesConstant(const Context& context, Inst parameter, Inst argument) {
  for (Use use : parameter.uses()) {
    const bool is_extended = use.user().Is(Op::OpExtInst) || !IsCoreOpcode(use.user().opcode());
    if (argument.IsConstant() && (is_extended || RoleOf(context.types(), use) != Role::kFree)) {
      return true;
    }
  }
  return false;
}

bool IsCopied(const Context& context, const Message& step, Inst parameter, Inst argument) {
  const Inst call = context.module().def(step.function_call_id());
  return step.is_faithful() && context.TraitsOf(parameter.type()).is_data() &&
         (LoosensUses(context, call, parameter, argument) ||
          ExposesConstant(context, parameter, argument) ||
          HasDecoration(parameter, spv::Decoration::NonUniform));
}

Verdict CheckParameter(const Context& context, const Message& step, Inst call, Inst parameter) {
  const Inst argument = call.operand(ArgumentPosition(parameter));
  const bool is_copied = IsCopied(context, step, parameter, argument);
  return Verdict()
      .Vouch(argument.type() == parameter.type() && !argument.Is(Op::OpSampledImage),
             "an argument cannot stand for its parameter")
      .Vouch(is_copied || !ExposesConstant(context, parameter, argument),
             "an operand may not be that constant")
      .Prove(is_copied || !LoosensUses(context, call, parameter, argument),
             "an irrelevant argument would stand for a relevant parameter")
      .Prove(
          HasOnlyDecorations(
              parameter, {spv::Decoration::RelaxedPrecision, spv::Decoration::Restrict,
                          is_copied ? spv::Decoration::NonUniform : spv::Decoration::NonWritable}),
          "a parameter's decoration would be lost")
      .Prove(context.IsDead(call) || !WouldSpoil(context, argument, parameter),
             "an argument may be undefined");
}

bool MayRepeat(const Context& context, Block block) {
  return !context.module().Has(spv::Capability::Shader) || LoopExitOf(context.flow(), block);
}

Verdict CheckCopy(const Context& context, const Message& step, Inst call, Inst inst) {
  const Nesting outer = context.flow().NestingOf(call.block());
  const Nesting inner = context.flow().NestingOf(inst.block());
  const bool is_initialised = inst.IsVariable() && inst.operand(at::OpVariable::kInitializer);
  return Verdict()
      .Prove(!EffectsOf(inst).is_opaque, "the callee holds an instruction that is not classified")
      .Prove(step.is_faithful() || !IsDecorated(inst), "a decoration would be lost")
      .Prove(step.is_faithful() || !is_initialised || context.IsDead(call) ||
                 context.facts().HasIrrelevantPointee(inst) || !MayRepeat(context, call.block()),
             "a variable would no longer be initialised at every call")
      .Vouch(!is_initialised || context.TraitsOf(inst.type().pointee()).is_data(),
             "a variable's initialiser may not be stored")
      .Vouch(!IsEarlyTerminator(inst.opcode()) ||
                 !IsInAContinueConstruct(context.flow(), call.block()),
             "a continue construct may not end the invocation")
      .Vouch(inner.is_known && outer.depth + inner.depth + 2 < kMaxControlFlowNesting,
             "a block is outside the callee's structure, or the nesting is too deep");
}

Verdict Check(const Context& context, const Message& step) {
  const ControlFlow& flow = context.flow();
  const Inst call = context.module().def(step.function_call_id());
  const Function callee = CalleeOf(call);
  Verdict verdict = Verdict()
                        .Require(call.Is(Op::OpFunctionCall), "the call is missing")
                        .Require(call.next().Is(Op::OpBranch), "OpBranch does not follow the call")
                        .Require(callee.entry() && callee != call.function(),
                                 "the callee is imported, or is the caller");
  if (verdict.is_inapplicable()) return verdict;
  const std::vector<Inst> body = BodyOf(callee);
  const Inst exit = ReturnOf(call, body);
  verdict =
      verdict.Require(std::ranges::count_if(body, IsReturn) <= 1, "the callee has several returns")
          .Require(exit || call.uses().empty(), "the callee never returns, but its result is used")
          .Vouch(exit, "the callee never returns, and the caller needs the edge that would go");
  const Inst returned = exit.operand(at::OpReturnValue::kValue);
  const FreshIdMap fresh(step.result_id_map());
  for (Inst parameter : callee.Parameters()) {
    const bool is_copied =
        IsCopied(context, step, parameter, call.operand(ArgumentPosition(parameter)));
    verdict = verdict.And(CheckParameter(context, step, call, parameter))
                  .Require(!is_copied || fresh.CanMap(context, parameter.id()),
                           "a parameter has no fresh id");
  }
  for (Inst inst : body) {
    verdict = verdict.And(CheckCopy(context, step, call, inst))
                  .Require(!inst.id() || fresh.CanMap(context, inst.id()), "an id has no fresh id");
  }
  const size_t most_variables =
      context.pools().Values(call.function(), ValueGroup::Pointers()).size() + body.size();
  return verdict.Prove(step.is_faithful() || !IsDecorated(call), "a decoration would be lost")
      .Prove(context.IsDead(call) || !context.facts().IsDead(callee.entry()),
             "the callee is marked dead, but the call is not")
      .Prove(context.IsDead(call) || !WouldSpoil(context, returned, call),
             "the returned value may be undefined")
      .Prove(flow.NestingOf(exit.block()).depth == 0,
             "the rest of the caller would run inside a construct of the callee")
      .Vouch(flow.IsReachable(call.block()) && flow.IsReachable(exit.block()) &&
                 flow.NestingOf(exit.block()).depth == 0,
             "the call or the return is unreachable, or the return is inside a construct")
      .Vouch(returned ? returned.type() == call.type() && context.TraitsOf(call.type()).is_data()
                      : call.uses().empty(),
             "the call's result may not be copied or removed")
      .Vouch(most_variables < kMaxLocalVariables, "the caller has too many variables");
}

class Inliner {
 public:
  Inliner(Context& context, const Message& step)
      : context_(context),
        editor_(context.Edit()),
        step_(step),
        call_(context.module().def(step.function_call_id())),
        body_(BodyOf(CalleeOf(call_))) {}

  void Run() {
    MapIds();
    for (Inst inst : body_) {
      if (inst.IsVariable()) Copy(call_.function().entry().label(), inst, Renamed(inst));
    }
    const Inst exit = ReturnOf(call_, body_);
    const Block head = call_.block();
    const Block following = head.next();
    const Inst successor = call_.next().operand(at::OpBranch::kTargetLabel);
    CopyCode(exit);
    // The new blocks go just before the successor, unless that comes earlier.
    while (following.label() != successor && head.label().IsBefore(successor) &&
           head.next() != following) {
      editor_.MoveBlockBefore(successor, head.next());
    }
    if (!exit) return;
    if (exit.Is(Op::OpReturn)) return editor_.Remove(call_);
    if (!step_.is_faithful()) editor_.Transfer(Annotations::kDrop, call_, 0);
    editor_.Replace(call_, {Op::OpCopyObject, call_.type_id(), 0, Renamed(exit).operands});
  }

 private:
  void MapIds() {
    FreshIdMap fresh(step_.result_id_map());
    const Function callee = CalleeOf(call_);
    for (Inst parameter : callee.Parameters()) {
      Inst value = call_.operand(ArgumentPosition(parameter));
      if (IsCopied(context_, step_, parameter, value)) {
        const Id id = fresh.Map(context_, parameter.id());
        value = Copy(call_.previous(), parameter,
                     {Op::OpCopyObject, parameter.type_id(), id, {value.id()}});
      }
      ids_[parameter.id()] = value.id();
    }
    ids_[callee.entry().id()] = call_.block().id();
    for (Inst inst : body_) {
      if (inst.id()) ids_[inst.id()] = fresh.Map(context_, inst.id());
    }
  }

  // The call and its branch become the end of the copy of the block that returns, if any.
  void CopyCode(Inst exit) {
    Inst last = call_.previous();
    if (!exit) {
      editor_.Remove(call_.next());
      editor_.Remove(call_);
    } else if (exit.block() != exit.function().entry()) {
      editor_.Inherit(editor_.SplitBlock(call_, ids_[exit.block().id()]).label(),
                      exit.block().label());
      editor_.Remove(last.next());
    }
    for (Inst inst : body_) {
      if (inst == exit.block().label()) {
        last = call_.previous();
      } else if (inst == exit) {
        last = call_.next();
      } else if (!inst.IsVariable()) {
        last = Copy(last, inst, Renamed(inst));
      } else if (step_.is_faithful() && inst.operand(at::OpVariable::kInitializer)) {
        const Id initializer = inst.word(at::OpVariable::kInitializer);
        last = editor_.InsertAfter(last, {Op::OpStore, 0, 0, {ids_[inst.id()], initializer}});
      }
    }
  }

  NewInst Renamed(Inst inst) const {
    const auto rename = [&](Id& id) {
      if (const auto found = ids_.find(id); found != ids_.end()) id = found->second;
    };
    NewInst copy = inst.Copy();
    rename(copy.result);
    for (Operand& operand : copy.operands) {
      if (operand.kind == WordKind::kId) rename(operand.value);
    }
    return copy;
  }

  Inst Copy(Inst anchor, Inst original, const NewInst& inst) {
    const Inst copy = editor_.InsertAfter(anchor, inst);
    if (!copy.id()) return copy;
    editor_.Inherit(copy, original);
    if (step_.is_faithful()) editor_.Transfer(Annotations::kKeep, original, copy.id());
    if (copy.Is(Op::OpLabel) && is_dead_) context_.facts().MarkDead(copy.block());
    return copy;
  }

  Context& context_;
  Editor editor_;
  const Message& step_;
  const Inst call_;
  // Asked first, since the call moves to a block that may be dead for the callee's reasons.
  const bool is_dead_ = context_.IsDead(call_);
  const std::vector<Inst> body_;
  absl::flat_hash_map<Id, Id> ids_;
};

void Apply(Context& context, const Message& step) { Inliner(context, step).Run(); }

const RegisterTransformation kKind("Replaces a call with a copy of its callee.", Check, Apply);

}  // namespace
}  // namespace morph
