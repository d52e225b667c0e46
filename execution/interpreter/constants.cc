// The decoder's first step: types and constants, with specialization applied.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/interpreter/decoder.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/invocation.h"

namespace morph::interpreter {

void Decoder::DeclareGlobals() {
  for (Inst inst : module_.globals()) {
    if (inst.Is(Op::OpTypeArray)) {
      const std::optional<uint64_t> length = ConstantBits(inst.operand(at::OpTypeArray::kLength));
      // An array of unknown length is as far out of reach as a huge one.
      types_.Declare(inst, length.value_or(kMaxCells));
    } else if (inst.Is(Op::OpTypeCooperativeMatrixKHR)) {
      program_.has_cooperative_matrices = true;
      types_.Declare(inst, ElementsOfMatrix(*this, inst.AsType()));
    } else if (inst.AsType() || inst.Is(Op::OpTypeForwardPointer)) {
      types_.Declare(inst, 0);
    } else if (inst.IsValue() && !inst.IsVariable() && !inst.Is(Op::OpUndef, Op::OpPoisonKHR)) {
      try {
        DefineConstant(inst);
      } catch (Halt& halt) {
        if (halt.kind != Outcome::Kind::kUnsupported) throw;
        undecodable_constants_[inst.id()] = std::move(halt);
      }
    }
  }
}

std::optional<uint64_t> Decoder::ConstantBits(Inst inst) {
  if (!inst.IsConstant() || undecodable_constants_.contains(inst.id())) return std::nullopt;
  const Cell cell = program_.registers[ValueOf(inst).slot];
  return cell.doubts == 0 ? std::optional(cell.bits) : std::nullopt;
}

void Decoder::DefineConstant(Inst constant) {
  const Value value = ValueOf(constant);
  switch (constant.opcode()) {
    case Op::OpConstantNull:
      std::fill_n(&program_.registers[value.slot], value.count, Cell{});
      return;
    case Op::OpConstant:
    case Op::OpConstantTrue:
    case Op::OpConstantFalse:
    case Op::OpSpecConstant:
    case Op::OpSpecConstantTrue:
    case Op::OpSpecConstantFalse:
      program_.registers[value.slot] = {SpecializedBits(constant) & Mask(value.width)};
      return;
    default:
      Evaluate(constant);
  }
}

uint64_t Decoder::SpecializedBits(Inst constant) const {
  const bool is_bool = constant.type().is_bool();
  const std::optional<uint32_t> id = FindDecoration(constant, spv::Decoration::SpecId);
  const auto given = id ? shader_.specialization.find(*id) : shader_.specialization.end();
  if (given == shader_.specialization.end()) {
    if (is_bool) return constant.Is(Op::OpConstantTrue, Op::OpSpecConstantTrue);
    return uint64_t{constant.word(1)} << 32 | constant.word(0);
  }
  const uint32_t size = is_bool ? 4 : constant.type().width() / 8;
  if (given->second.size() != size) {
    BadCase(absl::StrCat("specialization constant ", *id, " takes ", size, " bytes, not ",
                         given->second.size()));
  }
  uint64_t bits = 0;
  std::memcpy(&bits, given->second.data(), size);
  return is_bool ? bits != 0 : bits;
}

// Runs the instruction that the constant stands for, on the registers that invocations start with.
void Decoder::Evaluate(Inst constant) {
  Operation operation = {constant, constant.opcode()};
  if (constant.Is(Op::OpConstantComposite, Op::OpSpecConstantComposite)) {
    operation.opcode = Op::OpCompositeConstruct;
  } else if (constant.Is(Op::OpConstantCompositeReplicateEXT,
                         Op::OpSpecConstantCompositeReplicateEXT)) {
    operation.opcode = Op::OpCompositeConstructReplicateEXT;
  } else if (constant.Is(Op::OpSpecConstantOp)) {
    operation.opcode = static_cast<Op>(constant.word(at::OpSpecConstantOp::kOpcode));
    operation.first = at::OpSpecConstantOp::kOpcode + 1;
  } else {
    Unsupported(spv::OpToString(constant.opcode()));
  }
  const Instruction op = DecodeOperation(operation);
  Invocation evaluator = {
      .cells = program_.registers.data(), .program = &program_, .budget = &budget_};
  try {
    op.run(op, evaluator);
  } catch (const Halt& halt) {
    if (halt.kind != Outcome::Kind::kUndefinedBehaviour) throw;
    // A constant that divides by zero does no harm until it is used.
    std::fill_n(evaluator[op.result], op.result.count, kPoisonCell);
  }
  for (uint32_t i = 0; origins_ != nullptr && i < op.result.count; ++i) {
    Cell& cell = evaluator[op.result][i];
    if (ValueDoubts(cell.doubts) != 0) cell = WithOrigin(cell, origins_->Number(constant));
  }
}

}  // namespace morph::interpreter
