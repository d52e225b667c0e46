// What the views of module.h derive from the tables.

#include <cstdint>
#include <string>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

bool Inst::IsSetOfDebugInfo() const {
  const std::string set = StringAt(at::OpExtInstImport::kName);
  return set.starts_with("NonSemantic.") || set == "OpenCL.DebugInfo.100" || set == "DebugInfo";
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
  const Module::WordRow* const words = module_->words_.data() + use(0).index();
  return {opcode(), type_id(), id(), {words, words + word_count()}};
}

bool Inst::IsConstant() const {
  return IsFixedConstant() || Is(Op::OpSpecConstant, Op::OpSpecConstantTrue,
                                 Op::OpSpecConstantFalse, Op::OpSpecConstantComposite,
                                 Op::OpSpecConstantOp, Op::OpSpecConstantCompositeReplicateEXT);
}

Type Type::ComponentAt(absl::Span<const uint32_t> path) const {
  Type type = *this;
  for (uint32_t index : path) {
    type = index < type.component_count() ? type.component(index) : Type(*module_, 0);
  }
  return type;
}

Inst Use::point() const {
  return user().Is(Op::OpPhi) ? user().operand(position() | 1).block().terminator() : user();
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
