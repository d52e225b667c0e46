// SPV_KHR_cooperative_matrix, for subgroups.
//
// Each invocation holds its share of the elements, in the first cells of the value. The subgroup's
// size is not known when types are laid out, so there are cells enough for the whole matrix.

#ifndef EXECUTION_INTERPRETER_INSTRUCTIONS_COOPERATIVE_MATRICES_H_
#define EXECUTION_INTERPRETER_INSTRUCTIONS_COOPERATIVE_MATRICES_H_

#include <cstdint>
#include <vector>

#include "execution/interpreter/decoder.h"
#include "execution/interpreter/invocation.h"

namespace morph::interpreter {

// The invocations that run an instruction on cooperative matrices.
class MatrixTeam {
 public:
  // It is undefined behaviour unless they are the whole of their subgroup.
  explicit MatrixTeam(const Group& group);

  absl::Span<Invocation* const> lanes() const { return lanes_; }
  Invocation& first() const { return *lanes_[0]; }
  // kFragile if a driver may not have them together.
  Doubts doubts() const { return doubts_; }
  bool is_on_driver() const;

  // Elements are counted by rows.
  Invocation& HolderOf(uint32_t element) const { return *lanes_[(element + 1) % lanes_.size()]; }
  std::vector<Cell> Gather(const Value& matrix) const;
  void Scatter(const std::vector<Cell>& elements, const Value& matrix) const;

  // A scalar or a pointer that must be the same for them all, with the doubts of each.
  Cell Uniform(const Value& operand) const;

 private:
  absl::Span<Invocation* const> lanes_;
  Doubts doubts_;
};

struct MatrixSize {
  uint32_t rows;
  uint32_t columns;
};

MatrixSize SizeOfMatrix(Decoder& decoder, Type matrix);

// cooperative_access.cc
Handler DecodeMatrixAccess(Decoder& decoder, const Operation& operation, Instruction& op);
// cooperative_product.cc
Handler DecodeMatrixProduct(Decoder& decoder, const Operation& operation, Instruction& op);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_COOPERATIVE_MATRICES_H_
