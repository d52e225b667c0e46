// The module's tables.

#include "core/ir/module.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "glog/logging.h"

namespace morph {

NewInst& NewInst::AddIds(absl::Span<const Id> ids) {
  operands.insert(operands.end(), ids.begin(), ids.end());
  return *this;
}

NewInst& NewInst::AddLiterals(absl::Span<const uint32_t> literals) {
  for (uint32_t literal : literals) operands.push_back(Literal(literal));
  return *this;
}

std::vector<uint32_t> Module::Write() const {
  // Each instruction has a row for its type, so it needs at most two more words.
  std::vector<uint32_t> out(header_.size() + words_.size() + 2 * insts_.size());
  uint32_t* end = std::ranges::copy(header_, out.data()).out;
  for (Inst inst : instructions()) {
    const InstRow row = insts_[inst.index()];
    const WordRow* words = &words_[row.first_word];
    uint32_t* const start = end++;
    if (words[0].value) *end++ = words[0].value;
    if (row.result) *end++ = row.result;
    for (uint32_t i = 1; i <= row.word_count; ++i) *end++ = words[i].value;
    *start = static_cast<uint32_t>(row.opcode) | (end - start) << spv::WordCountShift;
  }
  out.resize(end - out.data());
  return out;
}

bool Module::Has(spv::Capability capability) const {
  return std::ranges::find(capabilities_, capability) != capabilities_.end();
}

Chain<Inst> Module::globals() const {
  return {Inst(*this, layout_.next(last_annotation_)), Inst(*this, layout_.next(last_global_))};
}

bool Module::IsGlobal(Inst inst) const {
  return layout_.IsBefore(last_annotation_, inst.index()) &&
         !layout_.IsBefore(last_global_, inst.index());
}

std::vector<Inst> Module::EntryPoints() const {
  std::vector<Inst> entry_points;
  entry_points.reserve(entry_points_.size());
  for (uint32_t index : entry_points_) entry_points.emplace_back(*this, index);
  return entry_points;
}

std::vector<Function> Module::Functions() const {
  std::vector<Function> functions;
  for (uint32_t index = 1; index < functions_.size(); ++index) {
    if (functions_[index].definition) functions.emplace_back(*this, index);
  }
  return functions;
}

// Reading a module is little but this.
[[gnu::flatten]] Inst Module::InsertAfter(uint32_t anchor, const NewInst& inst,
                                          bool is_annotation) {
  const uint32_t index = insts_.size();
  insts_.push_back({.opcode = inst.opcode, .result = inst.result, .is_annotation = is_annotation});
  if (inst.result) {
    RowOf(inst.result).definition = index;
    header_[3] = std::max(id_bound(), inst.result + 1);
  }
  CHECK_LT(inst.operands.size(), kMaxInstructionWords);
  AllocateWords(index, inst.type, inst.operands.size());
  uint32_t row = insts_[index].first_word;
  for (Operand operand : inst.operands) SetWord(++row, operand);
  insts_[index].word_count = inst.operands.size();
  Place(index, anchor);
  return {*this, index};
}

void Module::Place(uint32_t inst, uint32_t anchor) {
  layout_.InsertAfter(anchor, inst);
  InstRow& row = insts_[inst];
  const InstRow& before = insts_[anchor];
  row.function = before.opcode == Op::OpFunctionEnd ? 0 : before.function;
  row.block = IsTerminator(before.opcode) ? 0 : before.block;
  if (row.opcode == Op::OpFunction) {
    row.function = functions_.size();
    functions_.push_back({.definition = inst});
  } else if (row.opcode == Op::OpFunctionEnd && row.function) {
    functions_[row.function].end = inst;
  } else if (row.opcode == Op::OpLabel) {
    row.block = blocks_.size();
    blocks_.push_back({.label = inst, .number = functions_[row.function].block_bound++});
    if (!functions_[row.function].first_label) functions_[row.function].first_label = inst;
  } else if (row.block && IsTerminator(row.opcode)) {
    blocks_[row.block].terminator = inst;
  }
}

void Module::Remove(uint32_t inst) {
  InstRow& row = insts_[inst];
  SetOperands(inst, {});
  SetWord(row.first_word, Literal(0));
  if (row.result) ids_[row.result].definition = 0;
  if (row.opcode == Op::OpFunction) functions_[row.function] = {};
  if (row.opcode == Op::OpLabel) blocks_[row.block] = {};
  if (blocks_[row.block].terminator == inst) blocks_[row.block].terminator = 0;
  if (last_annotation_ == inst) last_annotation_ = layout_.previous(inst);
  if (last_global_ == inst) last_global_ = layout_.previous(inst);
  layout_.Remove(inst);
  row = {};
}

void Module::SetOperands(uint32_t inst, absl::Span<const Operand> operands) {
  CHECK_LT(operands.size(), kMaxInstructionWords);
  InstRow& row = insts_[inst];
  if (operands.size() > row.word_capacity) {
    const Id type = row.type;
    for (uint32_t i = 0; i <= row.word_count; ++i) SetWord(row.first_word + i, Literal(0));
    AllocateWords(inst, type, std::min<uint32_t>(2 * operands.size(), kMaxInstructionWords));
  }
  for (uint32_t i = 0; i < std::max<uint32_t>(operands.size(), row.word_count); ++i) {
    SetWord(row.first_word + 1 + i, i < operands.size() ? operands[i] : Literal(0));
  }
  row.word_count = operands.size();
}

void Module::AllocateWords(uint32_t inst, Id type, uint32_t capacity) {
  const uint32_t first = words_.size();
  for (uint32_t i = 0; i <= capacity; ++i) words_.push_back({.inst = inst});
  insts_[inst].first_word = first;
  insts_[inst].word_capacity = capacity;
  if (type) SetWord(first, type);
}

void Module::SetWord(uint32_t row, Operand operand) {
  WordRow& word = words_[row];
  if (word.value == operand.value && word.kind == operand.kind) return;
  if (word.kind == WordKind::kId) {
    UseList& list = ListOf(word);
    (word.previous_use ? words_[word.previous_use].next_use : list.first) = word.next_use;
    (word.next_use ? words_[word.next_use].previous_use : list.last) = word.previous_use;
  }
  word = {.value = operand.value, .inst = word.inst, .kind = operand.kind};
  if (InstRow& inst = insts_[word.inst]; row == inst.first_word) inst.type = word.value;
  if (word.kind == WordKind::kId) {
    CHECK_NE(word.value, 0u) << "0 is not an id";
    UseList& list = ListOf(word);
    word.previous_use = list.last;
    (list.last ? words_[list.last].next_use : list.first) = row;
    list.last = row;
  }
}

Module::IdRow& Module::RowOf(Id id) {
  if (id >= ids_.size()) ids_.resize(id + 1);
  return ids_[id];
}

Module::UseList& Module::ListOf(const WordRow& word) {
  IdRow& row = RowOf(word.value);
  return insts_[word.inst].is_annotation ? row.annotations : row.uses;
}

}  // namespace morph
