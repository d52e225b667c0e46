#include "core/context.h"

#include <utility>

#include "core/ir/module.h"
#include "glog/logging.h"

namespace morph {

Context::Context(Module module, Target target)
    : module_(std::move(module)),
      target_(target),
      types_(module_),
      declarations_(module_),
      pools_(module_),
      calls_(module_),
      definedness_(module_, flow_) {}

void Context::FinishStep() {
  flow_.FinishStep(module_);
  definedness_.JudgeNewValues(module_, flow_);
}

Id Context::TakeOverflowId() {
  CHECK(has_overflow_ids());
  return next_overflow_id_++;
}

template <typename Event>
void Context::Notify(Event event) {
  event(flow_);
  event(types_);
  event(declarations_);
  event(pools_);
  event(calls_);
  event(definedness_);
  event(facts_);
}

void Context::OnAdded(Inst inst) {
  Notify([&](auto& listener) { listener.OnAdded(inst); });
}

void Context::OnRemoving(Inst inst) {
  Notify([&](auto& listener) { listener.OnRemoving(inst); });
}

void Context::OnChanging(Inst inst) {
  Notify([&](auto& listener) { listener.OnChanging(inst); });
}

void Context::OnChanged(Inst inst) {
  Notify([&](auto& listener) { listener.OnChanged(inst); });
}

void Context::OnRecast(Inst inst) {
  Notify([&](auto& listener) { listener.OnRecast(inst); });
}

void Context::OnInherited(Inst heir, Inst original) {
  Notify([&](auto& listener) { listener.OnInherited(heir, original); });
}

void Context::OnBlocksMerging(Block head, Block tail) {
  Notify([&](auto& listener) { listener.OnBlocksMerging(head, tail); });
}

void Context::OnBlockSplit(Block head, Block tail) {
  Notify([&](auto& listener) { listener.OnBlockSplit(head, tail); });
}

void Context::OnDetourAdded(Block header, Block detour) {
  Notify([&](auto& listener) { listener.OnDetourAdded(header, detour); });
}

void Context::OnExitAdded(Block from, Block to) {
  Notify([&](auto& listener) { listener.OnExitAdded(from, to); });
}

void Context::OnControlFlowChanged(Function function) {
  Notify([&](auto& listener) { listener.OnControlFlowChanged(function); });
}

}  // namespace morph
