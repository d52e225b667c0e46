// What the views of module.h derive from the tables.

#include <cstdint>
#include <limits>
#include <string>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {
namespace {

// Apart, since its string would slow down the common case.
[[gnu::noinline]] bool IsSetOfDebugInfo(Inst import) {
  const std::string set = import.StringAt(at::OpExtInstImport::kName);
  return set.starts_with("NonSemantic.") || set == "OpenCL.DebugInfo.100" || set == "DebugInfo";
}

}  // namespace

Type Inst::AsType() const {
  // The grammar files some types under other classes, so those are known by what they lack.
  const OpcodeClass kind = ClassOf(opcode());
  const bool may_be_type = kind == OpcodeClass::kTypeDeclaration ||
                           kind == OpcodeClass::kReserved || kind == OpcodeClass::kExclude;
  return {*module_, may_be_type && id() && !type_id() && module_->IsGlobal(*this) ? index_ : 0};
}

SmallVector<uint32_t> Inst::WordsFrom(uint32_t position) const {
  SmallVector<uint32_t> words;
  for (; position < word_count(); ++position) words.push_back(word(position));
  return words;
}

std::string Inst::StringAt(uint32_t position) const {
  std::string text;
  for (uint32_t byte = 0;; ++byte) {
    const char next = static_cast<char>(word(position + byte / 4) >> (8 * (byte % 4)));
    if (next == '\0') return text;
    text += next;
  }
}

NewInst Inst::Copy() const {
  NewInst copy = {opcode(), type_id(), id()};
  const Module::InstRow& row = module_->insts_[index_];
  for (const auto& word :
       absl::MakeSpan(module_->words_).subspan(row.first_word + 1, row.word_count)) {
    copy.operands.emplace_back(word.value, word.kind);
  }
  return copy;
}

bool Inst::IsFixedConstant() const {
  return Is(Op::OpConstant, Op::OpConstantTrue, Op::OpConstantFalse, Op::OpConstantComposite,
            Op::OpConstantNull, Op::OpConstantCompositeReplicateEXT);
}

bool Inst::IsConstant() const {
  return IsFixedConstant() || Is(Op::OpSpecConstant, Op::OpSpecConstantTrue,
                                 Op::OpSpecConstantFalse, Op::OpSpecConstantComposite,
                                 Op::OpSpecConstantOp, Op::OpSpecConstantCompositeReplicateEXT);
}

bool Inst::IsDebugInfo() const {
  if (!Is(Op::OpExtInst, Op::OpExtInstWithForwardRefsKHR)) return Is(Op::OpLine, Op::OpNoLine);
  return type().is_void() && IsSetOfDebugInfo(operand(at::OpExtInst::kSet));
}

uint64_t Inst::ConstantBits() const {
  if (!Is(Op::OpConstant)) return 0;
  const uint64_t bits = uint64_t{word(1)} << 32 | word(0);
  return type().width() < 64 ? bits & ((uint64_t{1} << type().width()) - 1) : bits;
}

uint32_t Type::width() const {
  return Is(Op::OpTypeInt, Op::OpTypeFloat) ? word(at::OpTypeInt::kWidth) : 0;
}

uint32_t Type::component_count() const {
  switch (opcode()) {
    case Op::OpTypeVector:
      return word(at::OpTypeVector::kComponentCount);
    case Op::OpTypeMatrix:
      return word(at::OpTypeMatrix::kColumnCount);
    case Op::OpTypeStruct:
      return word_count();
    case Op::OpTypeArray: {
      const uint64_t length = operand(at::OpTypeArray::kLength).ConstantBits();
      return length <= std::numeric_limits<uint32_t>::max() ? length : 0;
    }
    default:
      return 0;
  }
}

Type Type::component(uint32_t index) const {
  if (is_struct()) return {*module_, operand(index).index()};
  const bool is_unbounded = Is(Op::OpTypeArray, Op::OpTypeRuntimeArray) && component_count() == 0;
  const bool fits = is_unbounded || index < component_count();
  return {*module_, fits ? operand(at::OpTypeArray::kElementType).index() : 0};
}

Type Type::ComponentAt(absl::Span<const uint32_t> path) const {
  Type type = *this;
  for (uint32_t index : path) {
    type = index < type.component_count() ? type.component(index) : Type(*module_, 0);
  }
  return type;
}

Type Type::pointee() const {
  return {*module_, is_pointer() ? operand(at::OpTypePointer::kType).index() : 0};
}

spv::StorageClass Type::storage_class() const {
  if (!Is(Op::OpTypePointer, Op::OpTypeUntypedPointerKHR)) return spv::StorageClass::Max;
  return static_cast<spv::StorageClass>(word(at::OpTypePointer::kStorageClass));
}

Inst Use::point() const {
  return user().Is(Op::OpPhi) ? user().operand(position() | 1).block().terminator() : user();
}

Inst Block::merge() const {
  const Inst candidate = terminator().previous();
  return candidate.IsMerge() ? candidate : module_->none();
}

Block Block::next() const {
  Inst inst = terminator().next();
  while (inst && !inst.Is(Op::OpLabel, Op::OpFunctionEnd)) inst = inst.next();
  return inst.block();
}

Chain<Inst> Block::instructions() const { return {label().next(), terminator().next()}; }

SmallVector<Inst> Block::Phis() const {
  SmallVector<Inst> phis;
  for (Inst inst : instructions()) {
    if (inst.Is(Op::OpPhi)) {
      phis.push_back(inst);
    } else if (!inst.IsDebugInfo()) {
      break;
    }
  }
  return phis;
}

SmallVector<Block> Block::Successors() const {
  SmallVector<Block> successors;
  const Inst branch = terminator();
  for (uint32_t i = 0; i < branch.word_count(); ++i) {
    if (branch.operand(i).Is(Op::OpLabel)) successors.push_back(branch.operand(i).block());
  }
  return successors;
}

SmallVector<Block> Block::Predecessors() const {
  SmallVector<Block> predecessors;
  for (Use use : label().uses()) {
    if (IsTerminator(use.user().opcode())) predecessors.push_back(use.user().block());
  }
  return predecessors;
}

Inst Block::MergeDeclaration() const {
  for (Use use : label().uses()) {
    if (use.user().IsMerge() && use.position() == at::OpLoopMerge::kMergeBlock) return use.user();
  }
  return module_->none();
}

bool Block::IsContinueTarget() const {
  for (Use use : label().uses()) {
    if (use.user().IsMerge() && use.position() == at::OpLoopMerge::kContinueTarget) return true;
  }
  return false;
}

Block Function::entry() const {
  // A function may have hundreds of parameters to walk past.
  const Inst first(*module_, module_->functions_[index_].first_label);
  if (first.function() == *this && first.previous().Is(Op::OpFunctionParameter)) {
    return first.block();
  }
  Inst inst = definition();
  while (inst && !inst.Is(Op::OpLabel, Op::OpFunctionEnd)) inst = inst.next();
  return inst.block();
}

SmallVector<Inst> Function::Parameters() const {
  SmallVector<Inst> parameters;
  for (Inst inst = definition(); inst && !inst.Is(Op::OpLabel, Op::OpFunctionEnd);
       inst = inst.next()) {
    if (inst.Is(Op::OpFunctionParameter)) parameters.push_back(inst);
  }
  return parameters;
}

SmallVector<Inst> Function::Calls() const {
  SmallVector<Inst> calls;
  for (Use use : definition().uses()) {
    if (use.user().Is(Op::OpFunctionCall) && use.position() == at::OpFunctionCall::kFunction) {
      calls.push_back(use.user());
    }
  }
  return calls;
}

bool Function::IsEntryPoint() const {
  for (Use use : definition().annotations()) {
    if (use.user().Is(Op::OpEntryPoint, Op::OpConditionalEntryPointINTEL)) return true;
  }
  return false;
}

}  // namespace morph
