// Calls out of a ray-tracing shader. No other shader runs: each call is recorded with its operands
// and payload, and gets a generated answer. That depends only on which of the instance's calls it
// is, so a rounding in the operands cannot change it.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ir/decorations.h"
#include "execution/interpreter/instance.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

constexpr uint32_t kAllBits = ~uint32_t{0};

// Fills the next row of the calls, from the left.
class Call {
 public:
  Call(const Instruction& op, Invocation& self)
      : self_(self),
        instance_(InstanceOf(self)),
        operands_(op.details.In(self.program->operands)),
        row_(instance_.events++) {
    AddWord({static_cast<uint32_t>(Inst(*self.program->module, op.source).opcode())});
  }

  const Cell& Operand(uint32_t position, uint32_t component = 0) const {
    const Cell& cell = self_[operands_[position]][component];
    if (cell.doubts & kUndefined) UndefinedValueDecides("a call out of the shader", cell);
    return cell;
  }

  void AddWord(const Cell& cell) { instance_.WriteWord(Port::Kind::kCalls, row_, words_++, cell); }
  // Only the bits of the mask count.
  void AddInteger(uint32_t position, uint32_t mask) {
    AddWord(Result(Operand(position).bits & mask, BitDoubts(Operand(position).doubts)));
  }
  void AddFloats(uint32_t position) {
    for (uint32_t i = 0; i < operands_[position].count; ++i) {
      instance_.WriteWord(Port::Kind::kCalls, row_, floats_++, Operand(position, i));
    }
  }
  void AddPayload(const Payload& payload) const {
    instance_.WritePayload(self_, payload, FindPort(instance_.work(), Port::Kind::kCalls), row_,
                           kPayloadOfCall);
  }

  Cell Answer(uint32_t part, const Value& scalar) const {
    // No built-in has this number.
    return instance_.Generate({kAllBits, instance_.index(), row_, part}, scalar);
  }

  // Records the payload that the operand points to, and then overwrites all of it.
  void Exchange(uint32_t position) const {
    const std::vector<Payload>& payloads = self_.program->payloads;
    const Cell& pointer = Operand(position);
    const auto payload = std::ranges::find(payloads, VariableOf(pointer), &Payload::variable);
    if (payload == payloads.end() || pointer.doubts != 0 || OffsetOf(pointer) != 0) {
      Unsupported("a payload that is not a whole variable");
    }
    AddPayload(*payload);
    for (const Value& scalar : payload->scalars) {
      PokeScalar(self_, payload->variable, scalar, Answer(scalar.slot, scalar));
    }
  }

 private:
  Invocation& self_;
  Instance& instance_;
  absl::Span<const Value> operands_;
  uint32_t row_;
  uint32_t words_ = 0;
  uint32_t floats_ = kFirstFloatOfCall;
};

void TraceRay(const Instruction& op, Invocation& self) {
  enum : uint32_t {
    kScene,
    kFlags,
    kCullMask,
    kTableOffset,
    kTableStride,
    kMissIndex,
    kOrigin,
    kTMin,
    kDirection,
    kTMax,
    kPayload
  };
  Call call(op, self);
  call.AddInteger(kFlags, kAllBits);
  call.AddInteger(kCullMask, 0xFF);
  call.AddInteger(kTableOffset, 0xF);
  call.AddInteger(kTableStride, 0xF);
  call.AddInteger(kMissIndex, 0xFFFF);
  const Cell& handle = call.Operand(kScene);
  const Variable& scene = self.program->variables[VariableOf(handle)];
  call.AddWord(Result(scene.set << 16 | scene.binding, ValueDoubts(handle.doubts)));
  call.AddWord(Result(scene.element, ValueDoubts(handle.doubts)));
  for (uint32_t position : {kOrigin, kTMin, kDirection, kTMax}) call.AddFloats(position);
  call.Exchange(kPayload);
}

void ExecuteCallable(const Instruction& op, Invocation& self) {
  enum : uint32_t { kIndex, kData };
  Call call(op, self);
  call.AddInteger(kIndex, kAllBits);
  call.Exchange(kData);
}

void ReportIntersection(const Instruction& op, Invocation& self) {
  enum : uint32_t { kHit, kHitKind };
  Call call(op, self);
  call.AddInteger(kHitKind, kAllBits);
  call.AddFloats(kHit);
  for (const Payload& payload : self.program->payloads) {
    if (self.program->variables[payload.variable].storage == spv::StorageClass::HitAttributeKHR) {
      call.AddPayload(payload);
    }
  }
  *self[op.result] = call.Answer(0, op.result);
}

// OpIgnoreIntersectionKHR and OpTerminateRayKHR, of which the opcode says all.
void EndAnyHit(const Instruction& op, Invocation& self) {
  const Call call(op, self);
  self.next = nullptr;
}

// SPV_NV_ray_tracing names a payload by its location.
Inst PayloadOfNvCall(Decoder& decoder, Inst call) {
  using enum spv::StorageClass;
  const std::optional<uint64_t> location =
      decoder.ConstantBits(call.operand(call.word_count() - 1));
  for (Inst variable : call.module().globals()) {
    const spv::StorageClass storage = variable.type().storage_class();
    const bool suits = call.Is(Op::OpTraceNV)
                           ? storage == RayPayloadKHR || storage == IncomingRayPayloadKHR
                           : storage == CallableDataKHR || storage == IncomingCallableDataKHR;
    if (variable.IsVariable() && suits && location &&
        FindDecoration(variable, spv::Decoration::Location) == location) {
      return variable;
    }
  }
  Unsupported("a payload that its location does not name");
}

Handler HandlerOf(Op opcode) {
  switch (opcode) {
    case Op::OpTraceRayKHR:
    case Op::OpTraceNV:
      return TraceRay;
    case Op::OpExecuteCallableKHR:
    case Op::OpExecuteCallableNV:
      return ExecuteCallable;
    case Op::OpReportIntersectionKHR:
      return ReportIntersection;
    case Op::OpIgnoreIntersectionKHR:
    case Op::OpTerminateRayKHR:
    case Op::OpIgnoreIntersectionNV:
    case Op::OpTerminateRayNV:
      return EndAnyHit;
    default:
      return nullptr;
  }
}

}  // namespace

Handler DecodeRayTracing(Decoder& decoder, const Operation& operation, Instruction& op) {
  const Handler handler = HandlerOf(operation.opcode);
  if (handler == nullptr) return nullptr;
  std::vector<Value> operands(operation.word_count());
  for (uint32_t i = 0; i < operands.size(); ++i)
    operands[i] = decoder.ValueOf(operation.operand(i));
  if (operation.inst.Is(Op::OpTraceNV, Op::OpExecuteCallableNV)) {
    operands.back() = decoder.ValueOf(PayloadOfNvCall(decoder, operation.inst));
  }
  op.details = Append(decoder.program().operands, operands);
  return handler;
}

}  // namespace morph::interpreter
