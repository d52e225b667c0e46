// Writes SPIR-V into a copy of a module: types, constants, instructions, blocks and functions.
// It checks nothing. A generator's test validates what it makes.

#ifndef GENERATOR_BUILDER_H_
#define GENERATOR_BUILDER_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/analysis/declarations.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"
#include "core/semantics/opcode.h"

namespace morph::generator {

// A block's id. It may be used before the block begins.
struct Label {
  Id id = 0;
  bool operator==(const Label&) const = default;
};

// An operand: a value, a type, a label, or Literal(n).
struct Arg : Operand {
  // NOLINTBEGIN(google-explicit-constructor): operands are written as plain lists.
  Arg(Inst inst) : Operand(inst.id()) {}
  Arg(Label label) : Operand(label.id) {}
  Arg(Operand operand) : Operand(operand) {}
  // NOLINTEND(google-explicit-constructor)
};
using Args = SmallVector<Arg>;

class Builder {
 public:
  // Code goes in place of that of the module's entry point, which is one block.
  explicit Builder(const Module& start);
  // Its views point into it.
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  const Module& module() const { return module_; }
  Inst none() const { return module_.none(); }

  // Types. Asking twice gives the same one.
  Type Void() { return DeclareType(Op::OpTypeVoid); }
  Type Bool() { return DeclareType(Op::OpTypeBool); }
  Type Integer(uint32_t width, bool is_signed);
  Type Int(uint32_t width = 32) { return Integer(width, true); }
  Type Uint(uint32_t width = 32) { return Integer(width, false); }
  Type Float(uint32_t width = 32) { return DeclareType(Op::OpTypeFloat, {Literal(width)}); }
  // With one lane it is the scalar itself.
  Type Vector(Type scalar, uint32_t lanes);
  Type Matrix(Type column, uint32_t columns);
  Type Array(Type element, uint32_t length);
  Type Struct(absl::Span<const Type> members);
  Type Pointer(spv::StorageClass storage, Type pointee);
  Type DeclareType(Op opcode, const Args& operands = {});

  // Constants. Asking twice gives the same one. The first two fill every scalar of any type.
  Inst Constant(Type type, uint64_t bits);
  // A bool is true unless it is 0. A float must be able to hold it exactly.
  Inst Number(Type type, double value);
  Inst U32(uint32_t value) { return Constant(Uint(), value); }
  Inst Composite(Type type, absl::Span<const Inst> constants);
  Inst Null(Type type) { return Declare({Op::OpConstantNull, type.id()}); }

  // A new one each time: an OpUndef, a specialization constant, or a type that will be decorated.
  // Decorate a type before asking for another of its shape. `type` may be none().
  Inst AddGlobal(Op opcode, Inst type, const Args& operands = {});
  void Decorate(Inst target, spv::Decoration decoration, absl::Span<const uint32_t> literals = {});
  void DecorateMember(Type type, uint32_t member, spv::Decoration decoration,
                      absl::Span<const uint32_t> literals = {});

  // In the current function for Function storage, and otherwise global. No other probe sees it.
  Inst Variable(spv::StorageClass storage, Type pointee) {
    return Variable(storage, pointee, none());
  }
  Inst Variable(spv::StorageClass storage, Type pointee, Inst initializer);
  // A Function variable, and a store to it here. If it is only ever loaded and stored whole, the
  // probe may get phis in its place.
  Inst Local(Inst value);

  // An instruction with a result, which may be of GLSL.std.450, and one without.
  Inst Emit(semantics::Opcode opcode, Type type, const Args& operands);
  Inst Emit(Op opcode, const Args& operands = {});
  // Of the first operand's type.
  Inst Binary(semantics::Opcode opcode, Inst a, Inst b) { return Emit(opcode, a.type(), {a, b}); }
  // A bool for each lane.
  Inst Compare(Op opcode, Inst a, Inst b);
  Inst Load(Inst pointer) { return Emit(Op::OpLoad, pointer.type().pointee(), {pointer}); }
  Inst Store(Inst pointer, Inst value) { return Emit(Op::OpStore, {pointer, value}); }
  Inst AccessChain(Inst base, absl::Span<const Inst> indices, Op opcode = Op::OpAccessChain);
  Inst Extract(Inst composite, absl::Span<const uint32_t> path);
  // The value itself if it has that type.
  Inst Bitcast(Type type, Inst value);

  // Blocks are laid out in the order in which they begin. End each with a terminator, except the
  // last of the entry point.
  Label NewLabel() { return {next_id_++}; }
  void Begin(Label label);
  Label block() const { return {end_.previous().block().id()}; }
  void Branch(Label target) { Emit(Op::OpBranch, {target}); }
  // A selection, after which code goes in its merge block. An arm may end its own last block.
  void If(Inst condition, absl::FunctionRef<void()> then);
  void If(Inst condition, absl::FunctionRef<void()> then, absl::FunctionRef<void()> otherwise);
  // for (uint i = 0; i < count; ++i) body(i)
  void Repeat(Inst count, absl::FunctionRef<void(Inst)> body);
  bool is_block_open() const { return !IsTerminator(end_.previous().opcode()); }

  // `body` gets the parameters, with the first block begun. If it leaves the last block open, that
  // returns nothing. Code then goes where it went before. It gives the OpFunction.
  Inst Define(Type result, absl::Span<const Type> parameters,
              absl::FunctionRef<void(absl::Span<const Inst>)> body,
              spv::FunctionControlMask control = spv::FunctionControlMask::MaskNone);
  Inst Call(Inst function, absl::Span<const Inst> arguments = {});
  Function function() const { return end_.function(); }

  // For what the calls above cannot do, such as giving a phi its value from a back edge.
  Editor editor() { return {module_, declarations_}; }
  Id NewId() { return next_id_++; }

  // Ends the entry point.
  void Close() { Emit(Op::OpReturn); }
  Module Take() && { return std::move(module_); }

 private:
  Inst Declare(NewInst shape);

  Module module_;
  Declarations declarations_;
  Id next_id_;
  Id glsl_ = 0;
  // The OpFunctionEnd before which code goes.
  Inst end_;
};

// 1 for a scalar.
inline uint32_t LanesOf(Type type) { return type.is_vector() ? type.component_count() : 1; }

}  // namespace morph::generator

#endif  // GENERATOR_BUILDER_H_
