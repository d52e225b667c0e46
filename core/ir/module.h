// A SPIR-V module, stored for small edits and cheap copies: flat tables and no pointers.
//
// Inst, Type, Block, Function and Use are views of those tables. They are as cheap as an integer,
// stay valid across edits until what they show is removed, and belong to one copy of the module.
// A view may be null, and a null view answers every question with zero, false or another null
// view, so a check can follow ids from an untrusted message and test only the result.
//
// Only Editor changes a module.

#ifndef CORE_IR_MODULE_H_
#define CORE_IR_MODULE_H_

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/ir/grammar.h"
#include "core/ir/ordered_list.h"

namespace morph {

class Block;
class Function;
class Module;
class Type;

template <typename T>
using SmallVector = absl::InlinedVector<T, 6>;

constexpr bool IsTerminator(Op opcode) {
  switch (opcode) {
    case Op::OpBranch:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
    case Op::OpReturn:
    case Op::OpReturnValue:
    case Op::OpKill:
    case Op::OpUnreachable:
    case Op::OpTerminateInvocation:
    case Op::OpIgnoreIntersectionKHR:
    case Op::OpTerminateRayKHR:
    case Op::OpEmitMeshTasksEXT:
    case Op::OpAbortKHR:
      return true;
    default:
      return false;
  }
}

enum class WordKind : uint8_t {
  kId,
  kLiteral,
  kContinuation,  // The second or a later word of a literal.
};

// A word of an instruction that is being built.
struct Operand {
  Operand(Id id) : value(id) {}  // NOLINT(google-explicit-constructor): most operands are ids.
  Operand(uint32_t value, WordKind kind) : value(value), kind(kind) {}

  uint32_t value;
  WordKind kind = WordKind::kId;
};

template <typename T>
Operand Literal(T value) {
  return {static_cast<uint32_t>(value), WordKind::kLiteral};
}

// An instruction that is being built. A type or result of 0 means that it has none.
struct NewInst {
  Op opcode;
  Id type = 0;
  Id result = 0;
  SmallVector<Operand> operands = {};

  NewInst& AddIds(absl::Span<const Id> ids);
  NewInst& AddLiterals(absl::Span<const uint32_t> literals);
};

// The views from `first` up to `end`, following View::next().
template <typename View>
class Chain {
 public:
  struct Iterator {
    View operator*() const { return view; }
    void operator++() { view = view.next(); }
    bool operator==(const Iterator&) const = default;
    View view;
  };

  Chain(View first, View end) : first_(first), end_(end) {}
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {end_}; }
  bool empty() const { return first_ == end_; }

 private:
  View first_, end_;
};

template <typename Derived>
class TableView {
 public:
  TableView(const Module& module, uint32_t index) : module_(&module), index_(index) {}

  explicit operator bool() const { return index_ != 0; }
  bool operator==(const TableView& other) const { return index_ == other.index_; }
  const Module& module() const { return *module_; }
  // Dense, never reused, and the same in copies of the module.
  uint32_t index() const { return index_; }

 protected:
  const Module* module_;
  uint32_t index_;
};

class Use;

class Inst : public TableView<Inst> {
 public:
  using TableView::TableView;

  Op opcode() const;
  template <typename... Ops>
  bool Is(Ops... opcodes) const {
    return ((opcode() == opcodes) || ...);
  }
  Id id() const;
  Id type_id() const;
  Type type() const;
  // Null unless this declares a type.
  Type AsType() const;

  // The words after the result type and result id. A word's position is its operand's, as in
  // at::OpStore::kObject, unless a string or a 64-bit literal comes before it.
  uint32_t word_count() const;
  uint32_t word(uint32_t position) const;
  WordKind KindOfWord(uint32_t position) const;
  bool IsIdWord(uint32_t position) const { return KindOfWord(position) == WordKind::kId; }
  // The definition of the id in that word.
  Inst operand(uint32_t position) const;
  Use use(uint32_t position) const;
  SmallVector<uint32_t> WordsFrom(uint32_t position) const;
  std::string StringAt(uint32_t position) const;
  NewInst Copy() const;

  // Uses of the result, but for those before the first type: names, decorations, entry points and
  // execution modes, which are its annotations.
  Chain<Use> uses() const;
  Chain<Use> annotations() const;

  Block block() const;
  // The function that this is part of, OpFunction and OpFunctionEnd included.
  Function function() const;
  Inst next() const;
  Inst previous() const;
  bool IsBefore(Inst other) const;

  // Whether it has a result that an instruction can compute with.
  bool IsValue() const;
  // A constant that no specialization can change.
  bool IsFixedConstant() const;
  bool IsConstant() const;
  bool IsVariable() const { return Is(Op::OpVariable, Op::OpUntypedVariableKHR); }
  bool IsAccessChain() const { return Is(Op::OpAccessChain, Op::OpInBoundsAccessChain); }
  bool IsMerge() const { return Is(Op::OpSelectionMerge, Op::OpLoopMerge); }
  bool ShapesControlFlow() const { return Is(Op::OpLabel) || IsMerge() || IsTerminator(opcode()); }
  // Line information, or a non-semantic instruction.
  bool IsDebugInfo() const;
  // The bits of an OpConstant at its type's width, and 0 for anything else.
  uint64_t ConstantBits() const;

 private:
  bool IsSetOfDebugInfo() const;
};

// Types are told apart by id, never by shape.
class Type : public Inst {
 public:
  using Inst::Inst;

  bool is_void() const { return Is(Op::OpTypeVoid); }
  bool is_bool() const { return Is(Op::OpTypeBool); }
  bool is_int() const { return Is(Op::OpTypeInt); }
  // IEEE 754 only.
  bool is_float() const { return Is(Op::OpTypeFloat) && word_count() == 1; }
  bool is_number() const { return is_int() || is_float(); }
  bool is_scalar() const { return is_bool() || is_number(); }
  bool is_vector() const { return Is(Op::OpTypeVector); }
  bool is_struct() const { return Is(Op::OpTypeStruct); }
  bool is_pointer() const { return Is(Op::OpTypePointer); }
  bool is_composite() const {
    return Is(Op::OpTypeVector, Op::OpTypeMatrix, Op::OpTypeArray, Op::OpTypeStruct);
  }

  uint32_t width() const;
  bool is_signed() const { return is_int() && word(at::OpTypeInt::kSignedness) != 0; }
  // A vector's component type, and otherwise this type.
  Type scalar() const { return is_vector() ? component(0) : *this; }

  // 0 if it is not a composite, or its length is not known before specialization.
  uint32_t component_count() const;
  // Null if the index is out of range. Any index fits an array of unknown length.
  Type component(uint32_t index) const;
  // Null unless every index is known to be in range.
  Type ComponentAt(absl::Span<const uint32_t> path) const;

  Type pointee() const;
  // StorageClass::Max unless it is a pointer, typed or not.
  spv::StorageClass storage_class() const;
};

// One word of an instruction that holds an id.
class Use : public TableView<Use> {
 public:
  using TableView::TableView;

  static constexpr uint32_t kResultType = ~uint32_t{0};

  Inst user() const;
  Inst value() const;
  // As for Inst::word, or kResultType.
  uint32_t position() const;
  Use next() const;
  // The instruction that needs the value: the user, or for a phi its predecessor's terminator.
  Inst point() const;
};

class Block : public TableView<Block> {
 public:
  using TableView::TableView;

  Id id() const { return label().id(); }
  Inst label() const;
  Inst terminator() const;
  // Its OpSelectionMerge or OpLoopMerge.
  Inst merge() const;
  bool is_loop_header() const { return merge().Is(Op::OpLoopMerge); }
  Function function() const;
  // Dense within its function, and never reused.
  uint32_t number() const;
  // The next block of its function, in layout order.
  Block next() const;
  // All but the label.
  Chain<Inst> instructions() const;
  SmallVector<Inst> Phis() const;
  // A block that is named twice is listed twice.
  SmallVector<Block> Successors() const;
  SmallVector<Block> Predecessors() const;
  // The OpSelectionMerge or OpLoopMerge that names this as its merge block.
  Inst MergeDeclaration() const;
  bool IsContinueTarget() const;
};

class Function : public TableView<Function> {
 public:
  using TableView::TableView;

  Id id() const { return definition().id(); }
  Inst definition() const;
  // Its OpFunctionEnd.
  Inst end() const;
  Type type() const { return definition().operand(at::OpFunction::kFunctionType).AsType(); }
  // Null if it is imported.
  Block entry() const;
  Chain<Block> blocks() const { return {entry(), Block(*module_, 0)}; }
  // One more than the highest Block::number().
  uint32_t block_bound() const;
  SmallVector<Inst> Parameters() const;
  SmallVector<Inst> Calls() const;
  bool IsEntryPoint() const;
};

class Module {
 public:
  // The words must be in this machine's byte order. Any valid module is accepted and writes back
  // the same. Validate anything else first: only what would corrupt the tables is refused here.
  static absl::StatusOr<Module> Parse(absl::Span<const uint32_t> words);
  std::vector<uint32_t> Write() const;
  // The same as parsing what it writes, with no trace of its edits, but quicker.
  Module Reread() const;

  uint32_t version() const { return header_[1]; }
  Id id_bound() const { return header_[3]; }
  // Declared, or implied by one that is.
  bool Has(spv::Capability capability) const;

  Inst def(Id id) const { return {*this, id < ids_.size() ? ids_[id].definition : 0}; }
  Type type(Id id) const { return def(id).AsType(); }
  // Null unless it is a value.
  Inst value(Id id) const { return def(id).IsValue() ? def(id) : none(); }
  Block block(Id id) const { return (def(id).Is(Op::OpLabel) ? def(id) : none()).block(); }
  Function function(Id id) const {
    return (def(id).Is(Op::OpFunction) ? def(id) : none()).function();
  }
  Inst none() const { return {*this, 0}; }

  Chain<Inst> instructions() const { return {Inst(*this, layout_.next(0)), none()}; }
  // Types, constants and variables, and whatever else lies among them.
  Chain<Inst> globals() const;
  bool IsGlobal(Inst inst) const;
  std::vector<Inst> EntryPoints() const;
  // In order of creation.
  std::vector<Function> Functions() const;

  // One more than the highest index() of each kind of view.
  uint32_t inst_bound() const { return insts_.size(); }
  uint32_t block_bound() const { return blocks_.size(); }
  uint32_t function_bound() const { return functions_.size(); }

 private:
  friend class Block;
  friend class Editor;
  friend class Function;
  friend class Inst;
  friend class ModuleParser;
  friend class Use;

  struct WordRow {
    explicit operator Operand() const { return {value, kind}; }

    uint32_t value = 0;
    uint32_t inst = 0;
    uint32_t previous_use = 0;
    uint32_t next_use = 0;
    WordKind kind = WordKind::kLiteral;
  };
  struct InstRow {
    Op opcode = Op::OpNop;
    Id result = 0;
    // Also in the first word's row, but asked for too often to look there.
    Id type = 0;
    // The result type's row. The operands follow it.
    uint32_t first_word = 0;
    uint32_t block = 0;
    uint32_t function = 0;
    uint16_t word_count = 0;
    uint16_t word_capacity = 0;
    bool is_annotation = false;
  };
  struct UseList {
    uint32_t first = 0;
    uint32_t last = 0;
  };
  struct IdRow {
    uint32_t definition = 0;
    UseList uses;
    UseList annotations;
  };
  struct BlockRow {
    uint32_t label = 0;
    uint32_t terminator = 0;
    uint32_t number = 0;
  };
  struct FunctionRow {
    uint32_t definition = 0;
    uint32_t end = 0;
    uint32_t block_bound = 0;
    // The first that it was given, which as a rule is still its entry's.
    uint32_t first_label = 0;
  };

  Module() = default;

  // The new instruction joins the function and block that are open after `anchor`.
  Inst InsertAfter(uint32_t anchor, const NewInst& inst, bool is_annotation);
  void Remove(uint32_t inst);
  void SetOperands(uint32_t inst, absl::Span<const Operand> operands);
  void SetWord(uint32_t row, Operand operand);
  void Place(uint32_t inst, uint32_t anchor);
  // Gives the instruction new rows, for its type and these operands.
  void AppendWords(uint32_t inst, absl::Span<const Operand> operands);
  // Puts a word that holds an id at the end of that id's list.
  void Link(uint32_t row, bool is_annotation);
  IdRow& RowOf(Id id);
  UseList& ListOf(Id id, bool is_annotation);

  std::array<uint32_t, 5> header_ = {};
  // Row 0 of each table is what null views show.
  std::vector<WordRow> words_{1};
  std::vector<InstRow> insts_{1};
  std::vector<IdRow> ids_{1};
  std::vector<BlockRow> blocks_{1};
  std::vector<FunctionRow> functions_{1};
  OrderedList layout_;
  // The last instruction before the globals, and the last before the functions.
  uint32_t last_annotation_ = 0;
  uint32_t last_global_ = 0;
  std::vector<uint32_t> entry_points_;
  std::vector<spv::Capability> capabilities_;
};

inline Op Inst::opcode() const { return module_->insts_[index_].opcode; }
inline Id Inst::id() const { return module_->insts_[index_].result; }
inline Id Inst::type_id() const { return module_->insts_[index_].type; }
inline Type Inst::type() const { return {*module_, module_->def(type_id()).index()}; }
inline uint32_t Inst::word_count() const { return module_->insts_[index_].word_count; }
inline Use Inst::use(uint32_t position) const {
  return {*module_,
          position < word_count() ? module_->insts_[index_].first_word + 1 + position : 0};
}
inline uint32_t Inst::word(uint32_t position) const {
  return module_->words_[use(position).index()].value;
}
inline WordKind Inst::KindOfWord(uint32_t position) const {
  return module_->words_[use(position).index()].kind;
}
inline Inst Inst::operand(uint32_t position) const { return use(position).value(); }
inline Chain<Use> Inst::uses() const {
  return {{*module_, module_->ids_[id()].uses.first}, {*module_, 0}};
}
inline Chain<Use> Inst::annotations() const {
  return {{*module_, module_->ids_[id()].annotations.first}, {*module_, 0}};
}
inline Block Inst::block() const { return {*module_, module_->insts_[index_].block}; }
inline Function Inst::function() const { return {*module_, module_->insts_[index_].function}; }
inline Inst Inst::next() const { return {*module_, index_ ? module_->layout_.next(index_) : 0}; }
inline Inst Inst::previous() const {
  return {*module_, index_ ? module_->layout_.previous(index_) : 0};
}
inline bool Inst::IsBefore(Inst other) const {
  return module_->layout_.IsBefore(index_, other.index_);
}
inline bool Inst::IsValue() const { return type() && !type().is_void() && !Is(Op::OpFunction); }
inline bool Inst::IsFixedConstant() const {
  return Is(Op::OpConstant, Op::OpConstantTrue, Op::OpConstantFalse, Op::OpConstantComposite,
            Op::OpConstantNull, Op::OpConstantCompositeReplicateEXT);
}
inline uint64_t Inst::ConstantBits() const {
  if (!Is(Op::OpConstant)) return 0;
  const uint64_t bits = uint64_t{word(1)} << 32 | word(0);
  return type().width() < 64 ? bits & ((uint64_t{1} << type().width()) - 1) : bits;
}
inline bool Inst::IsDebugInfo() const {
  if (!Is(Op::OpExtInst, Op::OpExtInstWithForwardRefsKHR)) return Is(Op::OpLine, Op::OpNoLine);
  return type().is_void() && operand(at::OpExtInst::kSet).IsSetOfDebugInfo();
}
inline Type Inst::AsType() const {
  if (!id() || type_id() || !module_->IsGlobal(*this)) return {*module_, 0};
  // The grammar files some types under other classes, so those are known by what they lack.
  const OpcodeClass kind = ClassOf(opcode());
  const bool is_type = kind == OpcodeClass::kTypeDeclaration || kind == OpcodeClass::kReserved ||
                       kind == OpcodeClass::kExclude;
  return {*module_, is_type ? index_ : 0};
}

inline uint32_t Type::width() const {
  return Is(Op::OpTypeInt, Op::OpTypeFloat) ? word(at::OpTypeInt::kWidth) : 0;
}
inline uint32_t Type::component_count() const {
  switch (opcode()) {
    case Op::OpTypeVector:
      return word(at::OpTypeVector::kComponentCount);
    case Op::OpTypeMatrix:
      return word(at::OpTypeMatrix::kColumnCount);
    case Op::OpTypeStruct:
      return word_count();
    case Op::OpTypeArray: {
      const uint64_t length = operand(at::OpTypeArray::kLength).ConstantBits();
      return length <= std::numeric_limits<uint32_t>::max() ? length : 0;
    }
    default:
      return 0;
  }
}
inline Type Type::component(uint32_t index) const {
  if (is_struct()) return {*module_, operand(index).index()};
  const bool is_unbounded = Is(Op::OpTypeArray, Op::OpTypeRuntimeArray) && component_count() == 0;
  const bool fits = is_unbounded || index < component_count();
  return {*module_, fits ? operand(at::OpTypeArray::kElementType).index() : 0};
}
inline Type Type::pointee() const {
  return {*module_, is_pointer() ? operand(at::OpTypePointer::kType).index() : 0};
}
inline spv::StorageClass Type::storage_class() const {
  if (!Is(Op::OpTypePointer, Op::OpTypeUntypedPointerKHR)) return spv::StorageClass::Max;
  return static_cast<spv::StorageClass>(word(at::OpTypePointer::kStorageClass));
}

inline Inst Use::user() const { return {*module_, module_->words_[index_].inst}; }
inline Inst Use::value() const {
  const Module::WordRow& word = module_->words_[index_];
  return module_->def(word.kind == WordKind::kId ? word.value : 0);
}
inline uint32_t Use::position() const {
  return index_ - module_->insts_[user().index()].first_word - 1;
}
inline Use Use::next() const { return {*module_, module_->words_[index_].next_use}; }

inline Inst Block::label() const { return {*module_, module_->blocks_[index_].label}; }
inline Inst Block::terminator() const { return {*module_, module_->blocks_[index_].terminator}; }
inline Inst Block::merge() const {
  const Inst candidate = terminator().previous();
  return candidate.IsMerge() ? candidate : module_->none();
}
inline Function Block::function() const { return label().function(); }
inline uint32_t Block::number() const { return module_->blocks_[index_].number; }

inline Inst Function::definition() const {
  return {*module_, module_->functions_[index_].definition};
}
inline Inst Function::end() const { return {*module_, module_->functions_[index_].end}; }
inline uint32_t Function::block_bound() const { return module_->functions_[index_].block_bound; }

inline bool Module::IsGlobal(Inst inst) const {
  return layout_.IsBefore(last_annotation_, inst.index()) &&
         !layout_.IsBefore(last_global_, inst.index());
}

}  // namespace morph

#endif  // CORE_IR_MODULE_H_
