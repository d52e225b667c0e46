// Barriers and atomics.

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/semantics/componentwise.h"
#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/pointers.h"

namespace morph::interpreter {
namespace {

using Semantics = spv::MemorySemanticsMask;

// In an atomic's literal.
constexpr uint64_t kResultIsUsed = 1;
constexpr uint64_t kReleases = 2;
constexpr int kReachShift = 8;

bool Has(uint64_t semantics, Semantics mask) { return semantics & static_cast<uint32_t>(mask); }

// A bit for each MemoryClass.
uint32_t ClassesOf(uint64_t semantics) {
  return Has(semantics, Semantics::WorkgroupMemory) << kWorkgroupMemory |
         Has(semantics, Semantics::UniformMemory) << kBufferMemory |
         Has(semantics, Semantics::ImageMemory) << kImageMemory;
}

void MemoryBarrier(const Instruction& op, Invocation& self) {
  const uint32_t classes = ClassesOf(self[op.in[at::OpMemoryBarrier::kSemantics]]->bits);
  self.fences |= classes;
  self.unfenced &= ~classes;
  self.has_fenced = true;
  // The next barrier does not publish what is written from now on.
  self.agent.now = ++self.stage->machine().ordering().clock;
}

void ControlBarrier(const Instruction& op, const Group& group) {
  const auto first = std::ranges::find_if(group.lanes, [](Invocation* lane) { return lane; });
  if (first == group.lanes.end()) return;
  // Older compilers give barrier() no semantics, and drivers order Workgroup memory regardless.
  const uint32_t own_classes =
      1 << kWorkgroupMemory | ClassesOf((**first)[op.in[at::OpControlBarrier::kSemantics]]->bits);
  const uint32_t now = ++(*first)->stage->machine().ordering().clock;
  // It orders what was done before these times.
  std::array<uint32_t, kMemoryClasses> horizons = {now, now, now};
  uint32_t classes = own_classes;
  for (Invocation* lane : group.lanes) {
    if (lane == nullptr) continue;
    classes |= lane->fences;
    lane->unfenced &= ~own_classes;
    for (uint32_t kind = 0; lane->unfenced != 0 && kind < kMemoryClasses; ++kind) {
      if (lane->unfenced >> kind & 1) horizons[kind] = std::min(horizons[kind], lane->agent.now);
    }
  }
  const bool is_workgroup = op.scope == Scope::kWorkgroup;
  for (Invocation* lane : group.lanes) {
    if (lane == nullptr) continue;
    lane->agent.now = now;
    lane->has_fenced |= classes != 1 << kWorkgroupMemory;
    if (is_workgroup) lane->fences = 0;
    auto& times = is_workgroup ? lane->agent.workgroup_barrier : lane->agent.subgroup_barrier;
    for (uint32_t kind = 0; kind < kMemoryClasses; ++kind) {
      if (classes >> kind & 1) times[kind] = horizons[kind];
    }
  }
}

// The operands of an atomic are the pointer, the value and the comparator.
struct AtomicStep {
  const Instruction& op;
  Cell old;
  Cell operand;
  Cell comparator;

  Int a() const { return {old, op.result.width}; }
  Int b() const { return {operand, op.result.width}; }
  Real x() const { return op.floats.Load(old); }
  Real y() const { return op.floats.Load(operand); }
};

using Update = const AtomicStep&;

bool NoteTicket(const Instruction& op, const Invocation& self, const Memory& memory,
                uint32_t offset, bool draws, Tickets& tickets) {
  const Cell operand = op.in[1].count != 0 ? *self[op.in[1]] : Cell{};
  const Cell comparator = op.in[2].count != 0 ? *self[op.in[2]] : Cell{};
  const auto opcode = static_cast<uint32_t>(Inst(*self.program->module, op.source).opcode());
  // An action with an operand in doubt is like no other.
  const uint32_t action = (operand.doubts | comparator.doubts) == 0 ? opcode : ~self.agent.id;
  const uint32_t time =
      memory.kind() == kWorkgroupMemory ? self.agent.workgroup_barrier[kWorkgroupMemory] : 0;
  return tickets.Note({memory.index(), offset, time}, {action, operand.bits, comparator.bits},
                      self.agent.id, draws);
}

// Only a load has no update.
void Atomically(const Instruction& op, Invocation& self, AtomicKind kind, Cell (*update)(Update)) {
  const Cell& pointer = *self[op.in[0]];
  const uint32_t size = op.result.width / 8;
  // A helper's result is undefined, but nobody sees what it then does.
  if (self.is_helper) return self.Fill(op.result, {.doubts = kFragile});
  if (IsDiscardedTexel(pointer)) return self.Fill(op.result, ReadOutsideImage(self));
  const Binding& binding = BindingAt(pointer, size, self);
  Memory& memory = *binding.memory;
  const uint32_t offset = binding.offset + OffsetOf(pointer);
  const bool is_used = op.literal & kResultIsUsed;
  Ordering& ordering = self.stage->machine().ordering();
  ordering.may_have_acquired |= is_used;

  const Cell old = memory.Peek(offset, size);
  const auto reach = static_cast<Reach>(op.literal >> kReachShift);
  bool is_contended = memory.ObserveAtomically(offset, size, self.agent, reach, is_used);
  ordering.has_ordered_atomics |= is_contended && is_used;
  if (Tickets* tickets = self.stage->machine().state().tickets) {
    const bool are_alike = NoteTicket(op, self, memory, offset, is_contended && is_used, *tickets);
    if (are_alike && kind == AtomicKind::kOrderDependent) kind = AtomicKind::kAlike;
    is_contended = false;
  }
  self.Fill(op.result, WithDoubts(old, pointer.doubts | FragileIf(is_contended)));
  if (update == nullptr) return;

  Cell updated = update({op, old, *self[op.in[1]], *self[op.in[2]]});
  updated.bits &= Mask(op.result.width);
  memory.StoreAtomically(offset, size, updated, self.agent, kind);
  ordering.has_released |= (op.literal & kReleases) || self.has_fenced;
  // A driver may run a vertex, a patch or a primitive more than once.
  using enum spv::ExecutionModel;
  const spv::ExecutionModel stage = self.program->stage;
  const bool may_repeat = stage == Vertex || stage == TessellationControl ||
                          stage == TessellationEvaluation || stage == Geometry;
  if (pointer.doubts != 0 || (may_repeat && IsDriver(self.stage->machine().state().freedoms))) {
    MakeVariableFragile(VariableOf(pointer), self);
  }
}

template <AtomicKind Kind, Cell (*Function)(Update)>
void Atomic(const Instruction& op, Invocation& self) {
  Atomically(op, self, Kind, Function);
}

template <AtomicKind Kind, auto Function>
void IntegerAtomic(const Instruction& op, Invocation& self) {
  Atomically(op, self, Kind, [](Update s) {
    return semantics::ApplyToIntegers<Function>([&](int n) { return n == 0 ? s.a() : s.b(); });
  });
}

Cell Exchange(Update s) { return s.operand; }

Cell CompareExchange(Update s) {
  return WithDoubts(s.old.bits == s.comparator.bits ? s.operand : s.old,
                    BitDoubts(s.old.doubts | s.comparator.doubts));
}

Cell FloatAdd(Update s) { return s.op.floats.Store(s.op.floats.Add(s.x(), s.y())); }
Cell FloatMin(Update s) { return s.op.floats.Store(Min(s.x(), s.y())); }
Cell FloatMax(Update s) { return s.op.floats.Store(Max(s.x(), s.y())); }

// clang-format off
Handler AtomicHandler(Op opcode) {
  using enum AtomicKind;
  switch (opcode) {
    case Op::OpAtomicLoad: return Atomic<kNone, nullptr>;
    case Op::OpAtomicStore: case Op::OpAtomicExchange: return Atomic<kReplace, Exchange>;
    case Op::OpAtomicCompareExchange: return Atomic<kOrderDependent, CompareExchange>;
    case Op::OpAtomicIIncrement: return IntegerAtomic<kAdd, [](Int a, Int) { return a.u + 1; }>;
    case Op::OpAtomicIDecrement: return IntegerAtomic<kAdd, [](Int a, Int) { return a.u - 1; }>;
    case Op::OpAtomicIAdd: return IntegerAtomic<kAdd, [](Int a, Int b) { return a.u + b.u; }>;
    case Op::OpAtomicISub: return IntegerAtomic<kAdd, [](Int a, Int b) { return a.u - b.u; }>;
    case Op::OpAtomicAnd: return IntegerAtomic<kAnd, [](Int a, Int b) { return a.u & b.u; }>;
    case Op::OpAtomicOr: return IntegerAtomic<kOr, [](Int a, Int b) { return a.u | b.u; }>;
    case Op::OpAtomicXor: return IntegerAtomic<kXor, [](Int a, Int b) { return a.u ^ b.u; }>;
    case Op::OpAtomicUMin:
      return IntegerAtomic<kUMin, [](Int a, Int b) { return std::min(a.u, b.u); }>;
    case Op::OpAtomicUMax:
      return IntegerAtomic<kUMax, [](Int a, Int b) { return std::max(a.u, b.u); }>;
    case Op::OpAtomicSMin:
      return IntegerAtomic<kSMin, [](Int a, Int b) { return std::min(a.s(), b.s()); }>;
    case Op::OpAtomicSMax:
      return IntegerAtomic<kSMax, [](Int a, Int b) { return std::max(a.s(), b.s()); }>;
    case Op::OpAtomicFAddEXT: return Atomic<kOrderDependent, FloatAdd>;
    case Op::OpAtomicFMinEXT: return Atomic<kFMin, FloatMin>;
    case Op::OpAtomicFMaxEXT: return Atomic<kFMax, FloatMax>;
    default: return nullptr;
  }
}
// clang-format on

Reach ReachOf(spv::Scope scope) {
  return scope == spv::Scope::Workgroup    ? Reach::kWorkgroup
         : scope == spv::Scope::Subgroup   ? Reach::kSubgroup
         : scope == spv::Scope::Invocation ? Reach::kInvocation
                                           : Reach::kDevice;
}

void PlaceAtomicOperands(Decoder& decoder, const Operation& operation, Instruction& op) {
  const Addressing addressing = AddressingOf(operation.operand(0), decoder.program());
  if (addressing == Addressing::kRegisters) Unsupported("atomics on Function or Private memory");
  const bool compares = operation.opcode == Op::OpAtomicCompareExchange;
  const Inst value =
      operation.operand(compares ? at::OpAtomicCompareExchange::kValue : at::OpAtomicIAdd::kValue);
  op.in[1] = value ? decoder.ValueOf(value) : Value{};
  op.in[2] = compares ? decoder.ValueOf(operation.operand(at::OpAtomicCompareExchange::kComparator))
                      : Value{};
  if (operation.opcode == Op::OpAtomicStore) op.result = decoder.Temporary(value.type());
  if (op.result.count != 1) Unsupported("atomics on vectors");
  uint32_t& smallest = decoder.program().smallest_scalar;
  smallest = std::min(smallest, op.result.width / 8u);

  const Reach reach = ReachOf(static_cast<spv::Scope>(
      decoder.ConstantBits(operation.operand(at::OpAtomicIAdd::kMemory)).value_or(0)));
  if (reach == Reach::kSubgroup) decoder.DependOnSubgroups(operation.inst);
  op.literal = static_cast<uint64_t>(reach) << kReachShift;
  const uint64_t semantics =
      decoder.ConstantBits(operation.operand(at::OpAtomicIAdd::kSemantics)).value_or(0);
  if (operation.inst.IsValue() && !operation.inst.uses().empty()) op.literal |= kResultIsUsed;
  if (Has(semantics,
          Semantics::Release | Semantics::AcquireRelease | Semantics::SequentiallyConsistent)) {
    op.literal |= kReleases;
  }
}

}  // namespace

Handler DecodeSynchronization(Decoder& decoder, const Operation& operation, Instruction& op) {
  if (operation.opcode == Op::OpMemoryBarrier) return MemoryBarrier;
  if (operation.opcode == Op::OpControlBarrier) {
    const auto scope = static_cast<spv::Scope>(
        decoder.ConstantBits(operation.operand(at::OpControlBarrier::kExecution)).value_or(0));
    if ((scope != spv::Scope::Workgroup && scope != spv::Scope::Subgroup) ||
        !decoder.program().has_workgroups()) {
      Unsupported(absl::StrCat("barriers of ", spv::ScopeToString(scope), " scope in this stage"));
    }
    return RunTogether(op, scope == spv::Scope::Workgroup ? Scope::kWorkgroup : Scope::kSubgroup,
                       ControlBarrier);
  }
  const Handler handler = AtomicHandler(operation.opcode);
  if (handler != nullptr) PlaceAtomicOperands(decoder, operation, op);
  return handler;
}

}  // namespace morph::interpreter
