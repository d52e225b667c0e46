#include "core/rules/linear_algebra.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {
namespace {

struct Value {
  uint32_t size() const { return type.component_count(); }

  Id id;
  Type type;
};

// Each call adds instructions, so no two may share an argument list.
class Expansion {
 public:
  using PartAt = absl::FunctionRef<Value(uint32_t)>;

  explicit Expansion(absl::Span<const Id> fresh_ids) : fresh_ids_(fresh_ids) {}

  Value Extract(Value whole, uint32_t index) {
    return Add(Op::OpCompositeExtract, whole.type.component(index), {whole.id, Literal(index)});
  }
  SmallVector<Value> ExtractAll(Value whole) {
    return Each(whole.size(), [&](uint32_t i) { return Extract(whole, i); });
  }
  Value Multiply(Value a, Value b) { return Add(Op::OpFMul, a.type, {a.id, b.id}); }
  Value Scale(Value whole, Value factor) {
    if (whole.size() == 0) return Multiply(whole, factor);
    return Construct(whole.type, [&](uint32_t i) { return Scale(Extract(whole, i), factor); });
  }
  Value Sum(uint32_t count, PartAt term_at) {
    const SmallVector<Value> terms = Each(count, term_at);
    Value sum = Add(Op::OpFAdd, terms[0].type, {terms[0].id, terms[1].id});
    for (uint32_t i = 2; i < count; ++i) sum = Add(Op::OpFAdd, sum.type, {terms[i].id, sum.id});
    return sum;
  }
  Value Construct(Type type, PartAt part_at) {
    SmallVector<Operand> parts;
    for (Value part : Each(type.component_count(), part_at)) parts.emplace_back(part.id);
    return Add(Op::OpCompositeConstruct, type, std::move(parts));
  }

  std::vector<NewInst> Take() { return std::move(insts_); }

 private:
  static SmallVector<Value> Each(uint32_t count, PartAt part_at) {
    SmallVector<Value> parts;
    for (uint32_t i = 0; i < count; ++i) parts.push_back(part_at(i));
    return parts;
  }
  Value Add(Op opcode, Type type, SmallVector<Operand> operands) {
    const Id id = insts_.size() < fresh_ids_.size() ? fresh_ids_[insts_.size()] : 0;
    insts_.push_back({opcode, type.id(), id, std::move(operands)});
    return {id, type};
  }

  absl::Span<const Id> fresh_ids_;
  std::vector<NewInst> insts_;
};

Value Dot(Expansion& out, Value a, Value b) {
  return out.Sum(a.size(), [&](uint32_t i) {
    const Value left = out.Extract(a, i);
    return out.Multiply(left, out.Extract(b, i));
  });
}

Value Transpose(Expansion& out, Type result, Value matrix) {
  return out.Construct(result, [&](uint32_t row) {
    return out.Construct(result.component(0), [&](uint32_t column) {
      return out.Extract(out.Extract(matrix, column), row);
    });
  });
}

Value VectorTimesMatrix(Expansion& out, Type result, Value vector, Value matrix) {
  const SmallVector<Value> factors = out.ExtractAll(vector);
  return out.Construct(result, [&](uint32_t index) {
    const Value column = out.Extract(matrix, index);
    return out.Sum(vector.size(),
                   [&](uint32_t i) { return out.Multiply(factors[i], out.Extract(column, i)); });
  });
}

Value MatrixTimesVector(Expansion& out, Type result, Value matrix, Value vector) {
  const SmallVector<Value> columns = out.ExtractAll(matrix);
  const SmallVector<Value> factors = out.ExtractAll(vector);
  return out.Construct(result, [&](uint32_t row) {
    return out.Sum(vector.size(), [&](uint32_t i) {
      return out.Multiply(out.Extract(columns[i], row), factors[i]);
    });
  });
}

Value MatrixTimesMatrix(Expansion& out, Type result, Value left, Value right) {
  return out.Construct(result, [&](uint32_t index) {
    const Value column = out.Extract(right, index);
    return out.Construct(result.component(0), [&](uint32_t row) {
      return out.Sum(left.size(), [&](uint32_t i) {
        const Value element = out.Extract(out.Extract(left, i), row);
        return out.Multiply(element, out.Extract(column, i));
      });
    });
  });
}

Value OuterProduct(Expansion& out, Type result, Value a, Value b) {
  return out.Construct(result, [&](uint32_t column) {
    const Value factor = out.Extract(b, column);
    return out.Construct(result.component(0),
                         [&](uint32_t row) { return out.Multiply(factor, out.Extract(a, row)); });
  });
}

}  // namespace

bool IsLinearAlgebra(Inst inst) {
  return inst.Is(Op::OpTranspose, Op::OpVectorTimesScalar, Op::OpMatrixTimesScalar,
                 Op::OpVectorTimesMatrix, Op::OpMatrixTimesVector, Op::OpMatrixTimesMatrix,
                 Op::OpOuterProduct, Op::OpDot);
}

std::vector<NewInst> ExpandLinearAlgebra(Inst inst, absl::Span<const Id> fresh_ids) {
  const Value a = {inst.word(0), inst.operand(0).type()};
  const Value b = {inst.word(1), inst.operand(1).type()};
  Expansion out(fresh_ids);
  if (inst.Is(Op::OpVectorTimesScalar, Op::OpMatrixTimesScalar)) out.Scale(a, b);
  if (inst.Is(Op::OpDot)) Dot(out, a, b);
  if (inst.Is(Op::OpTranspose)) Transpose(out, inst.type(), a);
  if (inst.Is(Op::OpVectorTimesMatrix)) VectorTimesMatrix(out, inst.type(), a, b);
  if (inst.Is(Op::OpMatrixTimesVector)) MatrixTimesVector(out, inst.type(), a, b);
  if (inst.Is(Op::OpMatrixTimesMatrix)) MatrixTimesMatrix(out, inst.type(), a, b);
  if (inst.Is(Op::OpOuterProduct)) OuterProduct(out, inst.type(), a, b);
  return out.Take();
}

}  // namespace morph
