// Steps that spell out an identity on integers or bools. A plugin gives only the expression:
//
//   Term TermOf(const Context& context, const Message& step) { ... return (a ^ b) + (a & b) * 2; }
//   const RegisterRewrite<Message, TermOf> kKind("What it does, in a line.");
//
// A stored step names a form, so a form's expression never changes.

#ifndef TRANSFORMATIONS_FORMULA_H_
#define TRANSFORMATIONS_FORMULA_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "core/plugin.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph {

// An expression. One that is built from a null term, or from terms of different types, is null.
class Term {
 public:
  Term() = default;
  explicit Term(Inst value);
  // The type is that of the operands.
  Term(Op opcode, absl::Span<const Term> operands);
  Term(GLSLstd450 function, absl::Span<const Term> operands);
  // An integer comparison, which gives a bool for each lane.
  static Term Compare(Op opcode, const Term& a, const Term& b);
  static Term Select(const Term& condition, const Term& if_true, const Term& if_false);

  explicit operator bool() const { return node_ != nullptr; }
  // A constant of the same type, with these bits in each lane.
  Term Number(uint64_t bits) const;

  Term operator-() const { return {Op::OpSNegate, {*this}}; }
  Term operator~() const { return {Op::OpNot, {*this}}; }
  Term operator+(const Term& other) const { return {Op::OpIAdd, {*this, other}}; }
  Term operator-(const Term& other) const { return {Op::OpISub, {*this, other}}; }
  Term operator*(const Term& other) const { return {Op::OpIMul, {*this, other}}; }
  Term operator&(const Term& other) const { return {Op::OpBitwiseAnd, {*this, other}}; }
  Term operator|(const Term& other) const { return {Op::OpBitwiseOr, {*this, other}}; }
  Term operator^(const Term& other) const { return {Op::OpBitwiseXor, {*this, other}}; }
  Term operator+(uint64_t bits) const { return *this + Number(bits); }
  Term operator-(uint64_t bits) const { return *this - Number(bits); }
  Term operator*(uint64_t bits) const { return *this * Number(bits); }
  Term operator&(uint64_t bits) const { return *this & Number(bits); }
  Term operator|(uint64_t bits) const { return *this | Number(bits); }
  Term operator^(uint64_t bits) const { return *this ^ Number(bits); }
  Term operator<<(uint64_t count) const { return {Op::OpShiftLeftLogical, {*this, Number(count)}}; }
  Term operator>>(uint64_t count) const {
    return {Op::OpShiftRightLogical, {*this, Number(count)}};
  }

 private:
  friend class Formula;
  struct Node;

  std::shared_ptr<Node> node_;
};

// Null unless it is an integer, or a vector of them.
inline Term IntegerTerm(Inst value) {
  return value.type().scalar().is_int() ? Term(value) : Term();
}

// A term as instructions, operands first and from left to right.
class Formula {
 public:
  struct Need {
    Type type;
    std::optional<uint64_t> bits;
  };

  Formula(const Context& context, const Term& term, absl::Span<const Id> fresh_ids = {});

  // How many fresh ids it takes.
  size_t size() const { return instructions_.size(); }
  // With bits, a constant that the module lacks. Without, the bools for comparing that type.
  const std::vector<Need>& needs() const { return needs_; }
  // That its values may be used before `point`.
  Verdict CheckValues(Inst point) const;

  // The last instruction takes the place of `inst`, and keeps its id.
  Verdict CheckInPlaceOf(Inst inst) const;
  void PutInPlaceOf(Context& context, Inst inst) const;
  // The result takes the place of the operand, to which it is equal.
  Verdict CheckAsOperand(Use use) const;
  void PutAsOperand(Context& context, Use use) const;

 private:
  Id Take(Inst value);
  Id Spell(const Term::Node& node);
  Type BoolsFor(Type type);
  Verdict Check(Inst point, Type type) const;
  void Insert(Context& context, Inst point, size_t count) const;

  const Context& context_;
  absl::Span<const Id> fresh_ids_;
  // Each step spells its formula three times, so these have room for nearly any.
  absl::InlinedVector<std::pair<const Term::Node*, Id>, 16> spelt_;
  absl::InlinedVector<NewInst, 16> instructions_;
  absl::InlinedVector<Inst, 16> values_;
  std::vector<Need> needs_;
  bool lacks_import_ = false;
};

// For a message with `result_id` and a list `fresh_id`.
template <typename Message, Term (*TermOf)(const Context&, const Message&)>
struct RegisterRewrite : RegisterTransformation<Message> {
  explicit RegisterRewrite(std::string_view summary)
      : RegisterTransformation<Message>(summary, Check, Apply) {}

  static Verdict Check(const Context& context, const Message& step) {
    return Formula(context, TermOf(context, step), step.fresh_id())
        .CheckInPlaceOf(context.module().value(step.result_id()));
  }
  static void Apply(Context& context, const Message& step) {
    Formula(context, TermOf(context, step), step.fresh_id())
        .PutInPlaceOf(context, context.module().value(step.result_id()));
  }
};

// For a message with `use` and a list `fresh_id`.
template <typename Message, Term (*TermOf)(const Context&, const Message&)>
struct RegisterOperandRewrite : RegisterTransformation<Message> {
  explicit RegisterOperandRewrite(std::string_view summary)
      : RegisterTransformation<Message>(summary, Check, Apply) {}

  static Verdict Check(const Context& context, const Message& step) {
    return Formula(context, TermOf(context, step), step.fresh_id())
        .CheckAsOperand(Find(context.module(), step.use()));
  }
  static void Apply(Context& context, const Message& step) {
    Formula(context, TermOf(context, step), step.fresh_id())
        .PutAsOperand(context, Find(context.module(), step.use()));
  }
};

}  // namespace morph

#endif  // TRANSFORMATIONS_FORMULA_H_
