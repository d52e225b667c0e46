// What each value of an expression is on some candidate inputs. A candidate on which an operation
// is undefined is dropped, so no operation needs a guard. The best of the rest become the rows.

#ifndef GENERATORS_EXPRESSIONS_KNOWN_VALUES_H_
#define GENERATORS_EXPRESSIONS_KNOWN_VALUES_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/semantics/evaluate.h"
#include "generator/probe.h"

namespace morph::generator {

class KnownValues {
 public:
  using Cell = semantics::Cell;

  // An expression of constants needs only one candidate.
  KnownValues(ProbeBuilder& builder, uint32_t candidates);

  const std::vector<uint32_t>& candidates() const { return candidates_; }
  // Its scalars in order. The span lasts until the next value is added.
  absl::Span<const Cell> Of(Inst value, uint32_t candidate) const;

  // Each of these gives its first argument, or the new value.
  Inst AddHidden(Type type, absl::FunctionRef<uint64_t(uint32_t candidate, uint32_t lane)> bits);
  Inst AddConstant(Inst constant, absl::Span<const uint64_t> bits);
  // An operation with a row in the semantics' table, with its decorations. A phi is given the
  // operands of the selection that it stands for.
  Inst AddComputed(Inst value, absl::Span<const Inst> operands);
  // A value whose scalars are those of another, in that order. With none it is a copy.
  Inst AddMoved(Inst value, Inst from, absl::Span<const uint32_t> scalars = {});
  // A vector of those scalars.
  Inst AddJoined(Inst value, absl::Span<const Inst> lanes);

  // Drops the candidates on which it is not certain, or only within a wide tolerance.
  void RequireCertain(Inst value);
  bool IsExact(Inst value) const;

  // Sets the hidden values. False if no candidate is left.
  bool ChooseRows();

 private:
  struct Place {
    uint32_t first;
    uint32_t scalars;
  };
  struct Computed {
    Inst value;
    SmallVector<Inst> operands;
  };

  Cell* Allocate(Inst value, uint32_t scalars);
  void DropUnless(absl::FunctionRef<bool(uint32_t candidate)> is_kept);
  std::array<uint64_t, 2> TraitsOf(uint32_t candidate) const;

  ProbeBuilder& builder_;
  semantics::Setting setting_;
  const uint32_t count_;
  std::vector<uint32_t> candidates_;
  absl::flat_hash_map<Id, Place> places_;
  // For each value, each candidate's scalars in turn.
  std::vector<Cell> cells_;
  std::vector<Inst> hidden_;
  std::vector<Computed> computed_;
};

}  // namespace morph::generator

#endif  // GENERATORS_EXPRESSIONS_KNOWN_VALUES_H_
