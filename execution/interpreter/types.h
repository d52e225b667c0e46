// The shapes of types once they are specialized: in cells, and in memory with an explicit layout.

#ifndef EXECUTION_INTERPRETER_TYPES_H_
#define EXECUTION_INTERPRETER_TYPES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "core/ir/module.h"
#include "execution/block_layout.h"
#include "execution/interpreter/program.h"

namespace morph::interpreter {

// Sizes stop growing here. No value may be this large.
inline constexpr uint32_t kMaxCells = 1 << 24;

inline constexpr uint32_t kRayQueryCells = 14;

struct Member : MemberLayout {
  uint32_t first_cell = 0;
};

struct Shape {
  uint32_t cells = 0;
  // Its components, columns, elements or members. A runtime array has 0.
  uint32_t length = 0;
  // Of a pointer.
  uint32_t array_stride = 0;
  uint32_t depth = 0;
  // As in Value.
  uint8_t width = 0;
  uint8_t rows = 0;
  bool is_float = false;
  // A Block or a BufferBlock, or an array of them.
  bool is_block = false;
  std::vector<Member> members;
  // What keeps it from being a value, if anything does.
  std::string unsupported;
};

class Types {
 public:
  explicit Types(const Module& module) : index_(module.id_bound()) {}

  // Types come in the module's order. `length` is that of an array or a cooperative matrix.
  void Declare(Inst type, uint64_t length);
  const Shape& operator[](Inst type) const { return shapes_[index_[type.id()]]; }

  // The type of a part, whatever the length of an array.
  static Type Part(Type composite, uint32_t index) {
    if (composite.Is(Op::OpTypeCooperativeMatrixKHR)) {
      return composite.operand(at::OpTypeCooperativeMatrixKHR::kComponentType).AsType();
    }
    return composite.component(composite.is_struct() ? index : 0);
  }
  uint32_t FirstCell(Type composite, uint32_t index) const;

  // The bytes between the parts of an array, a matrix or a vector with an explicit layout.
  uint32_t Stride(Type composite, MatrixLayout matrix) const;
  // Appends one field for each cell.
  void LayOut(Type type, MatrixLayout matrix, uint64_t offset, std::vector<Field>& fields) const;
  // Appends one value for each cell, with slots from `slot` up.
  void Flatten(Type type, uint32_t slot, std::vector<Value>& scalars) const;

 private:
  Shape ShapeOf(Type type, uint64_t length) const;
  Shape RepeatedShape(Type type, uint64_t length) const;
  Shape StructShape(Type type) const;

  std::vector<uint32_t> index_;
  std::vector<Shape> shapes_{Shape{.unsupported = "a type that it does not know"}};
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_TYPES_H_
