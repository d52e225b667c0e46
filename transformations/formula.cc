#include "transformations/formula.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "core/ir/decorations.h"
#include "core/rules/equations.h"
#include "core/rules/rewrites.h"
#include "spirv/unified1/GLSL.std.450.h"
#include "transformations/known_values.h"

namespace morph {

// With no operands it is a constant if it has bits, and otherwise the value. It never changes once
// another term shares it.
struct Term::Node {
  Type type;
  Inst value = type.module().none();
  std::optional<uint64_t> bits = {};
  Op opcode = Op::OpNop;
  absl::InlinedVector<Term, 3> operands = {};
  GLSLstd450 function = GLSLstd450Bad;
  bool gives_bools = false;
};

Term::Term(Inst value) {
  if (value.IsValue()) node_ = std::make_shared<Node>(value.type(), value);
}

Term::Term(Op opcode, absl::Span<const Term> operands) {
  for (const Term& operand : operands) {
    if (!operand || operand.node_->type != operands.front().node_->type) return;
  }
  node_ = std::make_shared<Node>(operands.front().node_->type);
  node_->opcode = opcode;
  for (const Term& operand : operands) node_->operands.push_back(operand);
}

Term::Term(GLSLstd450 function, absl::Span<const Term> operands) : Term(Op::OpExtInst, operands) {
  if (node_) node_->function = function;
}

Term Term::Compare(Op opcode, const Term& a, const Term& b) {
  Term comparison(opcode, {a, b});
  if (comparison) comparison.node_->gives_bools = true;
  return comparison;
}

Term Term::Select(const Term& condition, const Term& if_true, const Term& if_false) {
  return {Op::OpSelect, {condition, if_true, if_false}};
}

Term Term::Number(uint64_t bits) const {
  if (!node_) return {};
  Term number;
  number.node_ = std::make_shared<Node>(node_->type);
  number.node_->bits = bits;
  return number;
}

Formula::Formula(const Context& context, const Term& term, absl::Span<const Id> fresh_ids)
    : context_(context), fresh_ids_(fresh_ids) {
  if (term) Spell(*term.node_);
}

Type Formula::BoolsFor(Type type) {
  Type bools = context_.FindType({Op::OpTypeBool});
  if (type.is_vector()) {
    bools =
        context_.FindType({Op::OpTypeVector, 0, 0, {bools.id(), Literal(type.component_count())}});
  }
  if (!bools) needs_.push_back({type, std::nullopt});
  return bools;
}

Id Formula::Take(Inst value) {
  if (std::ranges::find(values_, value) == values_.end()) values_.push_back(value);
  return value.id();
}

Id Formula::Spell(const Term::Node& node) {
  if (node.bits) {
    const Inst constant = FindSplat(context_, node.type, *node.bits);
    if (constant) {
      Take(constant);
    } else {
      needs_.push_back({node.type, node.bits});
    }
    return constant.id();
  }
  if (node.operands.empty()) return Take(node.value);
  for (const auto& [known, id] : spelt_) {
    if (known == &node) return id;
  }
  NewInst inst = {node.opcode, (node.gives_bools ? BoolsFor(node.type) : node.type).id()};
  if (node.opcode == Op::OpExtInst) {
    const Inst import = FindGlslImport(context_.module());
    lacks_import_ = !import;
    inst.operands = {import.id(), Literal(node.function)};
  }
  for (const Term& operand : node.operands) inst.operands.emplace_back(Spell(*operand.node_));
  inst.result = size() < fresh_ids_.size() ? fresh_ids_[size()] : 0;
  spelt_.emplace_back(&node, inst.result);
  return instructions_.emplace_back(std::move(inst)).result;
}

Verdict Formula::CheckValues(Inst point) const {
  Verdict verdict = Verdict()
                        .Require(!instructions_.empty(), "the form does not suit the operands")
                        .Require(!lacks_import_, "GLSL.std.450 is not imported");
  for (Inst value : values_) {
    verdict = verdict.Require(context_.IsAvailable(value, point), "a value is not available there")
                  .Require(context_.TraitsOf(value.type()).is_data(),
                           "the module's capabilities allow no such arithmetic")
                  .Prove(context_.IsDead(point) || CanBeInEquations(context_, value),
                         "a value is irrelevant or decorated, or may be undefined")
                  .And(CheckNewUse(value));
  }
  return verdict;
}

Verdict Formula::Check(Inst point, Type type) const {
  return CheckValues(point)
      .Require(needs_.empty(), "a constant or a type is missing")
      .Require(size() <= fresh_ids_.size(), "there are too few fresh ids")
      .Require(!instructions_.empty() && instructions_.back().type == type.id(),
               "the result is of another type");
}

Verdict Formula::CheckInPlaceOf(Inst inst) const {
  const bool is_bare = !IsDecorated(inst);
  return Check(inst, inst.type())
      .Prove(is_bare, "a decoration governs how the result is computed")
      .Vouch(is_bare, "a decoration does not suit the new instruction");
}

Verdict Formula::CheckAsOperand(Use use) const {
  return CheckComputedOperand(context_, use).And(Check(use.point(), use.value().type()));
}

void Formula::Insert(Context& context, Inst point, size_t count) const {
  const auto is_defined = [&](Inst value) { return context.definedness().IsDefined(value); };
  const bool are_defined = std::ranges::all_of(values_, is_defined);
  for (size_t i = 0; i < count; ++i) {
    const Inst added = context.Edit().InsertBefore(point, instructions_[i]);
    // Every form is total, which the opcodes alone do not show.
    if (are_defined) context.definedness().Declare(added, Definedness::Level::kDefined);
  }
}

void Formula::PutInPlaceOf(Context& context, Inst inst) const {
  Insert(context, inst, size() - 1);
  context.Edit().Replace(inst, instructions_.back());
}

void Formula::PutAsOperand(Context& context, Use use) const {
  const Inst value = use.value();
  Insert(context, InsertionPointFor(use), size());
  context.Edit().SetOperand(use, instructions_.back().result);
  RecordSynonym(context, {use.value()}, {value});
}

}  // namespace morph
