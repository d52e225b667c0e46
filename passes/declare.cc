#include "passes/declare.h"

#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/decorations.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

// A longer array's zero is an OpConstantNull, which is one word whatever its length.
constexpr uint32_t kLongestSpeltOutZero = 16;

template <typename Message>
Inst Declare(PassRun& run, Message& step) {
  step.set_fresh_id(run.FreshId());
  run.Try(step);
  return run.module().def(step.fresh_id());
}

template <typename Message>
Type FindOrDeclareType(PassRun& run, const NewInst& shape, Message& step) {
  const bool may_be_laid_out = shape.opcode == Op::OpTypeArray || shape.opcode == Op::OpTypeStruct;
  const Inst found = run.context().declarations().FindFirst(
      run.module(), shape, [&](Inst type) { return !may_be_laid_out || !IsDecorated(type); });
  return (found ? found : Declare(run, step)).AsType();
}

Inst ScalarConstant(PassRun& run, Type type, uint64_t bits, Relevance relevance) {
  const NewInst shape = ScalarConstantOf(type, bits);
  if (const Inst found = FindConstant(run.context(), shape, relevance)) return found;
  if (type.is_bool()) {
    proto::TransformationAddConstantBoolean step;
    step.set_is_true(bits != 0);
    step.set_is_irrelevant(relevance == Relevance::kIrrelevant);
    return Declare(run, step);
  }
  proto::TransformationAddConstantScalar step;
  step.set_type_id(type.id());
  for (Operand word : shape.operands) step.add_word(word.value);
  step.set_is_irrelevant(relevance == Relevance::kIrrelevant);
  return Declare(run, step);
}

Inst NullConstant(PassRun& run, Type type) {
  const NewInst shape = {Op::OpConstantNull, type.id()};
  if (const Inst found = FindConstant(run.context(), shape, Relevance::kRelevant)) return found;
  proto::TransformationAddConstantNull step;
  step.set_type_id(type.id());
  return Declare(run, step);
}

}  // namespace

Type BoolType(PassRun& run) {
  proto::TransformationAddTypeBoolean step;
  return FindOrDeclareType(run, {Op::OpTypeBool}, step);
}

Type IntType(PassRun& run, uint32_t width, bool is_signed) {
  proto::TransformationAddTypeInt step;
  step.set_width(width);
  step.set_is_signed(is_signed);
  return FindOrDeclareType(run, {Op::OpTypeInt, 0, 0, {Literal(width), Literal(is_signed)}}, step);
}

Type FloatType(PassRun& run, uint32_t width) {
  proto::TransformationAddTypeFloat step;
  step.set_width(width);
  return FindOrDeclareType(run, {Op::OpTypeFloat, 0, 0, {Literal(width)}}, step);
}

Type VectorType(PassRun& run, Type component, uint32_t count) {
  proto::TransformationAddTypeVector step;
  step.set_component_type_id(component.id());
  step.set_component_count(count);
  return FindOrDeclareType(run, {Op::OpTypeVector, 0, 0, {component.id(), Literal(count)}}, step);
}

Type ShapedLike(PassRun& run, Type shape, Type scalar) {
  return shape.is_vector() ? VectorType(run, scalar, shape.component_count()) : scalar;
}

Type MatrixType(PassRun& run, Type column, uint32_t count) {
  proto::TransformationAddTypeMatrix step;
  step.set_column_type_id(column.id());
  step.set_column_count(count);
  return FindOrDeclareType(run, {Op::OpTypeMatrix, 0, 0, {column.id(), Literal(count)}}, step);
}

Type ArrayType(PassRun& run, Type element, uint32_t length) {
  proto::TransformationAddTypeArray step;
  step.set_element_type_id(element.id());
  step.set_size_id(UintConstant(run, length).id());
  return FindOrDeclareType(run, {Op::OpTypeArray, 0, 0, {element.id(), step.size_id()}}, step);
}

Type StructType(PassRun& run, absl::Span<const Id> members) {
  proto::TransformationAddTypeStruct step;
  step.mutable_member_type_id()->Add(members.begin(), members.end());
  return FindOrDeclareType(run, NewInst{Op::OpTypeStruct}.AddIds(members), step);
}

Type PointerType(PassRun& run, spv::StorageClass storage, Type pointee) {
  proto::TransformationAddTypePointer step;
  step.set_storage_class(static_cast<uint32_t>(storage));
  step.set_base_type_id(pointee.id());
  return FindOrDeclareType(run, {Op::OpTypePointer, 0, 0, {Literal(storage), pointee.id()}}, step);
}

Type TwinType(PassRun& run, Type type) {
  for (Inst twin : run.context().declarations().FindAll(run.module(), type.Copy())) {
    if (twin != type) return twin.AsType();
  }
  if (type.is_struct()) {
    proto::TransformationAddTypeStruct step;
    for (Id member : type.WordsFrom(0)) step.add_member_type_id(member);
    return Declare(run, step).AsType();
  }
  proto::TransformationAddTypeArray step;
  step.set_element_type_id(type.word(at::OpTypeArray::kElementType));
  step.set_size_id(type.word(at::OpTypeArray::kLength));
  return Declare(run, step).AsType();
}

Type FunctionType(PassRun& run, Type result, absl::Span<const Id> parameters) {
  proto::TransformationAddTypeFunction step;
  step.set_return_type_id(result.id());
  step.mutable_argument_type_id()->Add(parameters.begin(), parameters.end());
  return FindOrDeclareType(run, NewInst{Op::OpTypeFunction, 0, 0, {result.id()}}.AddIds(parameters),
                           step);
}

Inst Splat(PassRun& run, Type type, uint64_t bits, Relevance relevance) {
  if (type.is_scalar()) return ScalarConstant(run, type, bits, relevance);
  const uint32_t count = type.component_count();
  if (count == 0 || !run.context().TraitsOf(type).is_ordinary()) return run.module().none();
  if (bits == 0 && type.Is(Op::OpTypeArray) && count > kLongestSpeltOutZero) {
    return NullConstant(run, type);
  }
  if (count > kMaxInstructionWords) return run.module().none();

  SmallVector<Id> parts;
  for (uint32_t i = 0; i < count; ++i) {
    const bool repeats = i > 0 && type.component(i) == type.component(i - 1);
    parts.push_back(repeats ? parts.back() : Splat(run, type.component(i), bits, relevance).id());
  }
  return CompositeConstant(run, type, parts, relevance);
}

Inst CompositeConstant(PassRun& run, Type type, absl::Span<const Id> parts, Relevance relevance) {
  const NewInst shape = NewInst{Op::OpConstantComposite, type.id()}.AddIds(parts);
  if (const Inst found = FindConstant(run.context(), shape, relevance)) return found;
  proto::TransformationAddConstantComposite step;
  step.set_type_id(type.id());
  step.mutable_constituent_id()->Add(parts.begin(), parts.end());
  step.set_is_irrelevant(relevance == Relevance::kIrrelevant);
  return Declare(run, step);
}

Inst BoolConstant(PassRun& run, bool value) { return Splat(run, BoolType(run), value); }

Inst UintConstant(PassRun& run, uint32_t value) {
  return Splat(run, IntType(run, 32, false), value);
}

}  // namespace morph
