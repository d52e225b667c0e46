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

// Reading a module is little but this. Clang flattens only one level, so the helpers ask too.
[[gnu::flatten]] Inst Module::InsertAfter(uint32_t anchor, const NewInst& inst,
                                          bool is_annotation) {
  const uint32_t index = insts_.size();
  insts_.push_back({.opcode = inst.opcode,
                    .result = inst.result,
                    .type = inst.type,
                    .is_annotation = is_annotation});
  if (inst.result) {
    RowOf(inst.result).definition = index;
    header_[3] = std::max(id_bound(), inst.result + 1);
  }
  CHECK_LT(inst.operands.size(), kMaxInstructionWords);
  AppendWords(index, inst.operands);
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
    row.type = type;
    AppendWords(inst, operands);
    row.word_capacity = std::min<uint32_t>(2 * operands.size(), kMaxInstructionWords);
    words_.resize(row.first_word + 1 + row.word_capacity, {.inst = inst});
    return;
  }
  for (uint32_t i = 0; i < std::max<uint32_t>(operands.size(), row.word_count); ++i) {
    SetWord(row.first_word + 1 + i, i < operands.size() ? operands[i] : Literal(0));
  }
  row.word_count = operands.size();
}

[[gnu::always_inline]] inline void Module::AppendWords(uint32_t inst,
                                                       absl::Span<const Operand> operands) {
  InstRow& row = insts_[inst];
  const uint32_t first = words_.size();
  row.first_word = first;
  row.word_count = row.word_capacity = operands.size();
  const bool is_annotation = row.is_annotation;
  const Operand type = row.type ? Operand(row.type) : Literal(0);
  for (uint32_t i = 0; i <= operands.size(); ++i) {
    const Operand word = i == 0 ? type : operands[i - 1];
    words_.push_back({.value = word.value, .inst = inst, .kind = word.kind});
    if (word.kind == WordKind::kId) Link(first + i, is_annotation);
  }
}

void Module::SetWord(uint32_t row, Operand operand) {
  WordRow& word = words_[row];
  if (word.value == operand.value && word.kind == operand.kind) return;
  InstRow& inst = insts_[word.inst];
  if (word.kind == WordKind::kId) {
    UseList& list = ListOf(word.value, inst.is_annotation);
    (word.previous_use ? words_[word.previous_use].next_use : list.first) = word.next_use;
    (word.next_use ? words_[word.next_use].previous_use : list.last) = word.previous_use;
  }
  word = {.value = operand.value, .inst = word.inst, .kind = operand.kind};
  if (row == inst.first_word) inst.type = word.value;
  if (word.kind == WordKind::kId) Link(row, inst.is_annotation);
}

[[gnu::always_inline]] inline void Module::Link(uint32_t row, bool is_annotation) {
  WordRow& word = words_[row];
  CHECK(word.value != 0) << "0 is not an id";
  UseList& list = ListOf(word.value, is_annotation);
  word.previous_use = list.last;
  (list.last ? words_[list.last].next_use : list.first) = row;
  list.last = row;
}

[[gnu::always_inline]] inline Module::IdRow& Module::RowOf(Id id) {
  // Fresh ids come one after another.
  constexpr size_t kSpareRows = 64;
  if (id >= ids_.size()) [[unlikely]] {
    ids_.resize(id + kSpareRows);
  }
  return ids_[id];
}

[[gnu::always_inline]] inline Module::UseList& Module::ListOf(Id id, bool is_annotation) {
  IdRow& row = RowOf(id);
  return is_annotation ? row.annotations : row.uses;
}

}  // namespace morph
