// Branches, calls, and the ways for an invocation to end.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

[[gnu::always_inline]] inline void Follow(const Edge edge, absl::Span<Invocation* const> lanes) {
  const Instruction* const target = &lanes[0]->program->code[edge.target];
  Apply(edge.moves, lanes);
  if (edge.counter != 0) {
    for (const Invocation* lane : lanes) {
      uint64_t& iteration = lane->cells[edge.counter].bits;
      iteration = edge.is_back_edge ? iteration + 1 : 0;
    }
  }
  for (Invocation* lane : lanes) {
    lane->next = target;
    if (lane->fragile_region != nullptr && lane->fragile_region->rejoin == edge.label)
        [[unlikely]] {
      LeaveFragileRegion(*lane);
    }
  }
}

[[gnu::always_inline]] inline void Follow(const Edge& edge, Invocation& self) {
  Follow(edge, {&self});
}

uint64_t Decide(const Instruction& op, Invocation& self) {
  const Cell& selector = *self[op.in[0]];
  if (selector.doubts != 0) [[unlikely]] {
    if (selector.doubts & kUndefined) UndefinedValueDecides("a branch", selector);
    EnterFragileRegion(op, self);
  }
  return selector.bits;
}

void Branch(const Instruction& op, Invocation& self) {
  Follow(self.program->edges[op.details.first], self);
}

void BranchWave(const Instruction& op, const Wave& wave) {
  Follow(wave.lanes[0]->program->edges[op.details.first], wave.lanes);
}

void BranchConditional(const Instruction& op, Invocation& self) {
  const Edge* const edges = &self.program->edges[op.details.first];
  // Two calls, so that the processor predicts the edge and need not wait for the condition.
  if (Decide(op, self)) return Follow(edges[0], self);
  Follow(edges[1], self);
}

void BranchWaveConditional(const Instruction& op, const Wave& wave) {
  std::array<std::array<Invocation*, Wave::kMostLanes>, 2> sides;
  size_t taken = 0, not_taken = 0;
  for (Invocation* lane : wave.lanes) {
    const bool is_taken = Decide(op, *lane) != 0;
    sides[0][taken] = sides[1][not_taken] = lane;
    taken += is_taken;
    not_taken += !is_taken;
  }
  const Edge* const edges = &wave.lanes[0]->program->edges[op.details.first];
  if (taken != 0) Follow(edges[0], {sides[0].data(), taken});
  if (not_taken != 0) Follow(edges[1], {sides[1].data(), not_taken});
}

// The default's edge comes last.
void Switch(const Instruction& op, Invocation& self) {
  const uint64_t selector = Decide(op, self);
  const absl::Span<const Edge> edges = op.details.In(self.program->edges);
  Follow(*std::find_if(edges.begin(), edges.end() - 1,
                       [&](const Edge& edge) { return edge.selector == selector; }),
         self);
}

void Call(const Instruction& op, Invocation& self) {
  for (const Instruction* call : self.calls) {
    if (call->literal == op.literal) Unsupported("recursion");
  }
  Apply(op.details, {&self});
  self.calls.push_back(&op);
  self.next = &self.program->code[op.literal];
}

// The literal is the function's id.
void Return(const Instruction& op, Invocation& self) {
  const bool rejoins =
      self.fragile_region != nullptr && self.fragile_region->function == op.literal;
  if (rejoins) LeaveFragileRegion(self);
  if (self.calls.empty()) {
    self.next = nullptr;
    return;
  }
  const Instruction& call = *self.calls.back();
  self.calls.pop_back();
  self.Copy(call.result.slot, op.in[0].slot, op.in[0].count);
  if (rejoins) self.AddDoubts(call.result, kFragile);
  self.next = &call + 1;
}

void Terminate(const Instruction&, Invocation& self) {
  self.is_helper = true;
  self.next = nullptr;
}

void Kill(const Instruction& op, Invocation& self) {
  self.stage->machine().state().has_killed = true;
  Terminate(op, self);
}

// The literal is the doubts about the HelperInvocation built-in from then on.
void Demote(const Instruction& op, Invocation& self) {
  self.stage->machine().state().has_demoted = true;
  self.is_helper = true;
  for (const auto& [kind, value] : self.program->inputs.built_ins) {
    if (kind != spv::BuiltIn::HelperInvocation) continue;
    *self[value] = {.bits = 1, .doubts = static_cast<Doubts>(op.literal)};
  }
}

void IsHelper(const Instruction& op, Invocation& self) {
  *self[op.result] = {.bits = self.is_helper, .doubts = FragileIf(self.is_fragile)};
}

void Unreachable(const Instruction&, Invocation&) {
  UndefinedBehaviour("OpUnreachable is reached");
}

void AssumeTrue(const Instruction& op, Invocation& self) {
  const Cell& condition = *self[op.in[0]];
  if (!condition.bits || (condition.doubts & kUndefined)) UndefinedBehaviour("a false assumption");
}

Handler DecodeBranch(Decoder& decoder, Inst branch, Instruction& op) {
  const Block from = branch.block();
  const SmallVector<Block> targets = from.Successors();
  op.details = {static_cast<uint32_t>(decoder.program().edges.size()),
                static_cast<uint32_t>(targets.size())};
  if (branch.Is(Op::OpSwitch)) {
    const uint32_t words = op.in[0].width == 64 ? 2 : 1;
    for (uint32_t i = at::OpSwitch::kTarget; i < branch.word_count(); i += words + 1) {
      const uint64_t literal = uint64_t{branch.word(i + words - 1)} << 32 | branch.word(i);
      decoder.AddEdge(from, branch.operand(i + words).block(), literal & Mask(op.in[0].width));
    }
    decoder.AddEdge(from, branch.operand(at::OpSwitch::kDefault).block());
  } else {
    for (Block target : targets) decoder.AddEdge(from, target);
  }
  // A choice of one target is no choice, whatever decides it.
  if (std::ranges::count(targets, targets[0]) == std::ssize(targets))
    return {Branch, BranchWave, /*jumps=*/true};
  if (branch.Is(Op::OpSwitch)) return kJumpInLockstep<Switch>;
  return {BranchConditional, BranchWaveConditional, /*jumps=*/true};
}

Handler DecodeCall(Decoder& decoder, Inst call, Instruction& op) {
  const Function callee = call.operand(at::OpFunctionCall::kFunction).function();
  std::vector<Move> moves;
  uint32_t position = at::OpFunctionCall::kArgument0;
  for (Inst parameter : callee.Parameters()) {
    const Inst argument = call.operand(position++);
    Type pointee = argument.type().pointee();
    while (pointee.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) pointee = Types::Part(pointee, 0);
    if (const MatrixLayout layout = decoder.MatrixLayoutAt(argument);
        layout.stride != 0 &&
        (layout.is_row_major ? !pointee.is_scalar() : !pointee.scalar().is_scalar())) {
      Unsupported("passing a pointer to a matrix with an explicit layout");
    }
    const Value value = decoder.ValueOf(argument);
    moves.push_back({decoder.ValueOf(parameter).slot, value.slot, value.count});
  }
  op.details = Append(decoder.program().moves, moves);
  decoder.AddCall(callee);
  return kJumpInLockstep<Call>;
}

}  // namespace

Handler DecodeControlFlow(Decoder& decoder, const Operation& operation, Instruction& op) {
  switch (operation.opcode) {
    case Op::OpBranch:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
      return DecodeBranch(decoder, operation.inst, op);
    case Op::OpFunctionCall:
      return DecodeCall(decoder, operation.inst, op);
    case Op::OpReturn:
    case Op::OpReturnValue:
      if (op.in[0].count != 0) op.in[0] = AsChosen(decoder, operation.inst, operation.operand(0));
      op.literal = operation.inst.function().id();
      return kJumpInLockstep<Return>;
    case Op::OpKill:
      return kJumpInLockstep<Kill>;
    case Op::OpTerminateInvocation:
      return kJumpInLockstep<Terminate>;
    case Op::OpDemoteToHelperInvocation:
      // From SPIR-V 1.6 the built-in is volatile. Before, a driver may keep its first value.
      op.literal = FragileIf(operation.inst.module().version() < Version(1, 6));
      return kInLockstep<Demote>;
    case Op::OpIsHelperInvocationEXT:
      return kInLockstep<IsHelper>;
    case Op::OpUnreachable:
      return Unreachable;
    case Op::OpAssumeTrueKHR:
      return kInLockstep<AssumeTrue>;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
