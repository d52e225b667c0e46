#include "generator/builder.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "core/semantics/real.h"

namespace morph::generator {
namespace {

SmallVector<Operand> OperandsOf(const Args& args) { return {args.begin(), args.end()}; }

Args ArgsOf(Args args, absl::Span<const Inst> more) {
  args.insert(args.end(), more.begin(), more.end());
  return args;
}

Inst Fill(Builder& builder, Type type, absl::FunctionRef<Inst(Type)> scalar) {
  if (type.is_scalar()) return scalar(type);
  std::vector<Inst> parts;
  parts.reserve(type.component_count());
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    parts.push_back(Fill(builder, type.component(i), scalar));
  }
  return builder.Composite(type, parts);
}

}  // namespace

Builder::Builder(const Module& start)
    : module_(start),
      declarations_(module_),
      next_id_(module_.id_bound()),
      end_(module_.Functions()[0].end()) {
  for (Inst inst : module_.instructions()) {
    if (inst.Is(Op::OpExtInstImport)) glsl_ = inst.id();
  }
  while (!end_.previous().Is(Op::OpLabel)) editor().Remove(end_.previous());
}

Inst Builder::Declare(NewInst shape) {
  const auto is_plain = [](Inst inst) { return inst.annotations().empty(); };
  if (const Inst known = declarations_.FindFirst(module_, shape, is_plain)) return known;
  shape.result = NewId();
  return editor().AddGlobal(shape);
}

Type Builder::DeclareType(Op opcode, const Args& operands) {
  return Declare({opcode, 0, 0, OperandsOf(operands)}).AsType();
}

Type Builder::Integer(uint32_t width, bool is_signed) {
  return DeclareType(Op::OpTypeInt, {Literal(width), Literal(is_signed)});
}

Type Builder::Vector(Type scalar, uint32_t lanes) {
  return lanes == 1 ? scalar : DeclareType(Op::OpTypeVector, {scalar, Literal(lanes)});
}

Type Builder::Matrix(Type column, uint32_t columns) {
  return DeclareType(Op::OpTypeMatrix, {column, Literal(columns)});
}

Type Builder::Array(Type element, uint32_t length) {
  return DeclareType(Op::OpTypeArray, {element, U32(length)});
}

Type Builder::Struct(absl::Span<const Type> members) {
  return DeclareType(Op::OpTypeStruct, Args(members.begin(), members.end()));
}

Type Builder::Pointer(spv::StorageClass storage, Type pointee) {
  return DeclareType(Op::OpTypePointer, {Literal(storage), pointee});
}

Inst Builder::Constant(Type type, uint64_t bits) {
  return Fill(*this, type, [&](Type scalar) { return Declare(ScalarConstantOf(scalar, bits)); });
}

Inst Builder::Number(Type type, double value) {
  return Fill(*this, type, [&](Type scalar) {
    return Constant(scalar, scalar.is_float() ? semantics::FloatToBits(value, scalar.width())
                                              : static_cast<int64_t>(value));
  });
}

Inst Builder::Composite(Type type, absl::Span<const Inst> constants) {
  return Declare({Op::OpConstantComposite, type.id(), 0, OperandsOf(ArgsOf({}, constants))});
}

Inst Builder::AddGlobal(Op opcode, Inst type, const Args& operands) {
  return editor().AddGlobal({opcode, type.id(), NewId(), OperandsOf(operands)});
}

void Builder::Decorate(Inst target, spv::Decoration decoration,
                       absl::Span<const uint32_t> literals) {
  editor().AddDecoration(
      NewInst{Op::OpDecorate, 0, 0, {target.id(), Literal(decoration)}}.AddLiterals(literals));
}

void Builder::DecorateMember(Type type, uint32_t member, spv::Decoration decoration,
                             absl::Span<const uint32_t> literals) {
  editor().AddDecoration(
      NewInst{Op::OpMemberDecorate, 0, 0, {type.id(), Literal(member), Literal(decoration)}}
          .AddLiterals(literals));
}

Inst Builder::Variable(spv::StorageClass storage, Type pointee, Inst initializer) {
  const Type pointer = Pointer(storage, pointee);
  NewInst variable = {Op::OpVariable, pointer.id(), NewId(), {Literal(storage)}};
  if (initializer) variable.operands.push_back(initializer.id());
  return storage == spv::StorageClass::Function
             ? editor().InsertAfter(function().entry().label(), variable)
             : editor().AddGlobal(variable);
}

Inst Builder::Local(Inst value) {
  const Inst variable = Variable(spv::StorageClass::Function, value.type());
  Store(variable, value);
  return variable;
}

Inst Builder::Emit(semantics::Opcode opcode, Type type, const Args& operands) {
  NewInst inst = {opcode.core, type.id(), NewId()};
  if (opcode.core == Op::OpExtInst) inst.operands = {glsl_, Literal(opcode.function)};
  inst.operands.insert(inst.operands.end(), operands.begin(), operands.end());
  return editor().InsertBefore(end_, inst);
}

Inst Builder::Emit(Op opcode, const Args& operands) {
  return editor().InsertBefore(end_, {opcode, 0, 0, OperandsOf(operands)});
}

Inst Builder::Compare(Op opcode, Inst a, Inst b) {
  return Emit(opcode, Vector(Bool(), LanesOf(a.type())), {a, b});
}

Inst Builder::AccessChain(Inst base, absl::Span<const Inst> indices, Op opcode) {
  Type pointee = base.type().pointee();
  for (Inst index : indices) {
    pointee = pointee.component(pointee.is_struct() ? index.ConstantBits() : 0);
  }
  return Emit(opcode, Pointer(base.type().storage_class(), pointee), ArgsOf({base}, indices));
}

Inst Builder::Extract(Inst composite, absl::Span<const uint32_t> path) {
  Args operands = {composite};
  for (uint32_t index : path) operands.emplace_back(Literal(index));
  return Emit(Op::OpCompositeExtract, composite.type().ComponentAt(path), operands);
}

Inst Builder::Bitcast(Type type, Inst value) {
  return value.type() == type ? value : Emit(Op::OpBitcast, type, {value});
}

void Builder::Begin(Label label) { editor().InsertBefore(end_, {Op::OpLabel, 0, label.id}); }

void Builder::If(Inst condition, absl::FunctionRef<void()> then) {
  const Label yes = NewLabel(), merge = NewLabel();
  Emit(Op::OpSelectionMerge, {merge, Literal(0)});
  Emit(Op::OpBranchConditional, {condition, yes, merge});
  Begin(yes);
  then();
  if (is_block_open()) Branch(merge);
  Begin(merge);
}

void Builder::If(Inst condition, absl::FunctionRef<void()> then,
                 absl::FunctionRef<void()> otherwise) {
  const Label yes = NewLabel(), no = NewLabel(), merge = NewLabel();
  Emit(Op::OpSelectionMerge, {merge, Literal(0)});
  Emit(Op::OpBranchConditional, {condition, yes, no});
  for (const auto& [label, arm] : {std::pair(yes, then), std::pair(no, otherwise)}) {
    Begin(label);
    arm();
    if (is_block_open()) Branch(merge);
  }
  Begin(merge);
}

void Builder::Repeat(Inst count, absl::FunctionRef<void(Inst)> body) {
  const Label header = NewLabel(), test = NewLabel(), inside = NewLabel(), next = NewLabel(),
              merge = NewLabel();
  const Inst counter = Local(Constant(count.type(), 0));
  Branch(header);
  Begin(header);
  Emit(Op::OpLoopMerge, {merge, next, Literal(0)});
  Branch(test);
  Begin(test);
  Emit(Op::OpBranchConditional, {Compare(Op::OpULessThan, Load(counter), count), inside, merge});
  Begin(inside);
  body(Load(counter));
  if (is_block_open()) Branch(next);
  Begin(next);
  const Inst one = Constant(count.type(), 1);
  Store(counter, Binary(Op::OpIAdd, Load(counter), one));
  Branch(header);
  Begin(merge);
}

Inst Builder::Define(Type result, absl::Span<const Type> parameters,
                     absl::FunctionRef<void(absl::Span<const Inst>)> body,
                     spv::FunctionControlMask control) {
  Args signature = {result};
  signature.insert(signature.end(), parameters.begin(), parameters.end());
  const Type type = DeclareType(Op::OpTypeFunction, signature);
  const Inst definition =
      editor().Append({Op::OpFunction, result.id(), NewId(), {Literal(control), type.id()}});
  const Inst caller_end = std::exchange(end_, editor().Append({Op::OpFunctionEnd}));
  std::vector<Inst> values;
  for (Type parameter : parameters) values.push_back(Emit(Op::OpFunctionParameter, parameter, {}));
  Begin(NewLabel());
  body(values);
  if (is_block_open()) Emit(Op::OpReturn);
  end_ = caller_end;
  return definition;
}

Inst Builder::Call(Inst function, absl::Span<const Inst> arguments) {
  return Emit(Op::OpFunctionCall, function.type(), ArgsOf({function}, arguments));
}

}  // namespace morph::generator
