// A SPIR-V module that a planted fault can search and edit. It shares no code with the fuzzer that
// it measures.
//
// Def() and the queries on types and constants follow edits. The lists (code, users, decorations,
// blocks and their edges, dominance) describe the module as it was parsed, so a fault may edit
// while it walks them.

#ifndef TESTING_PLANTED_SHADER_H_
#define TESTING_PLANTED_SHADER_H_

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "spirv/unified1/GLSL.std.450.h"
#include "spirv/unified1/spirv.hpp11"

namespace morph::planted {

using Id = uint32_t;
using spv::Op;

struct Block;
struct Function;

struct Inst {
  template <typename... Ops>
  bool Is(Ops... ops) const {
    return ((op == ops) || ...);
  }
  // Zero past the end. No instruction has that id.
  uint32_t arg(size_t i) const { return i < args.size() ? args[i] : 0; }

  Op op = Op::OpNop;
  Id type = 0;
  Id id = 0;
  // The words after the type and the result.
  std::vector<uint32_t> args;
  // Null outside blocks.
  Block* block = nullptr;
  // Grows along the module. A new instruction has that of the one it was put before.
  size_t position = 0;
};

struct Block {
  Inst& terminator() const { return *code.back(); }
  bool IsLoopHeader() const { return merge != nullptr && merge->Is(Op::OpLoopMerge); }

  Id id = 0;
  Function* function = nullptr;
  // All but the label, OpLine and OpNoLine.
  std::vector<Inst*> code;
  std::vector<Inst*> phis;
  // The OpSelectionMerge or OpLoopMerge, if any.
  Inst* merge = nullptr;
  // The headers that name this block as their merge block and as their continue target, if any.
  Block* merge_of = nullptr;
  Block* continue_of = nullptr;
  // Without repeats.
  std::vector<Block*> predecessors;
  std::vector<Block*> successors;
  // The immediate dominator. Null for an entry block and an unreachable one.
  Block* dominator = nullptr;
  // The block's span in a walk of the dominator tree. Zero if it is unreachable.
  size_t enter = 0;
  size_t leave = 0;
};

struct Function {
  Inst* definition = nullptr;
  std::vector<Inst*> parameters;
  std::vector<Block*> blocks;
};

// Describes a scalar or vector type. Any other has no lanes.
struct Shape {
  bool IsInt() const { return kind == Op::OpTypeInt; }
  bool IsFloat() const { return kind == Op::OpTypeFloat; }
  bool IsBool() const { return kind == Op::OpTypeBool; }
  uint64_t Mask() const { return width >= 64 ? ~uint64_t{0} : (uint64_t{1} << width) - 1; }
  uint64_t TopBit() const { return Mask() ^ (Mask() >> 1); }
  int64_t SignExtend(uint64_t bits) const {
    return static_cast<int64_t>((bits & TopBit()) != 0 ? bits | ~Mask() : bits & Mask());
  }

  Op kind = Op::OpNop;
  Id scalar = 0;
  // One for a bool.
  uint32_t width = 0;
  uint32_t lanes = 0;
  bool is_signed = false;
};

// The memory that a pointer names: a variable, a parameter, or whatever else is no access chain.
struct Access {
  const Inst* root = nullptr;
  std::vector<Id> indices;
};

class Shader {
 public:
  // Null if the words do not split into a header and instructions. The module must be valid.
  static std::unique_ptr<Shader> Parse(const std::vector<uint32_t>& words);
  std::vector<uint32_t> Write() const;

  // Such as 0x10300 for 1.3.
  uint32_t version() const { return header_[1]; }
  bool Has(spv::Capability capability) const;
  // The instructions before the first function, and the code of all blocks.
  const std::vector<Inst*>& globals() const { return globals_; }
  const std::vector<Inst*>& code() const { return code_; }
  std::deque<Block>& blocks() { return blocks_; }
  std::deque<Function>& functions() { return functions_; }

  // An OpNop for an unknown id, so that lookups can be chained without checks.
  const Inst& Def(Id id) const;
  // The same, looking through OpCopyObject.
  const Inst& Source(Id id) const;
  bool Same(Id a, Id b) const { return Source(a).id == Source(b).id; }
  // For editing. The id must be defined.
  Inst& Edit(Id id) { return *definitions_.at(id); }
  Block* BlockOf(Id label) const { return Def(label).block; }
  // Null if the id is not that of a function.
  Function* FunctionOf(Id id) const;
  // The instructions in blocks that take the id as an operand, each once. For rare opcodes a
  // literal that equals the id counts too.
  const std::vector<Inst*>& Users(Id id) const;
  // Which GLSL.std.450 instruction this is, or GLSLstd450Bad. Its operands start at arg(2).
  GLSLstd450 Glsl(const Inst& inst) const;
  Access AccessOf(Id pointer) const;
  // False if either is unreachable. A block dominates itself.
  static bool Dominates(const Block& a, const Block& b);
  // Whether `user`, which is no phi, may take the value as an operand.
  bool IsAvailable(Id value, const Inst& user) const;

  // The decoration's first literal, or zero if it takes none.
  std::optional<uint32_t> Decoration(Id id, spv::Decoration decoration) const;
  std::optional<uint32_t> MemberDecoration(Id id, uint32_t member,
                                           spv::Decoration decoration) const;

  // These take a type or a value of it.
  const Inst& TypeOf(Id id) const;
  Shape ShapeOf(Id id) const;
  // OpNop and StorageClass::Max for what is no pointer.
  const Inst& Pointee(Id id) const;
  spv::StorageClass StorageOf(Id id) const;
  // Of a composite. The count is zero where it is not fixed, as for a runtime array.
  Id MemberType(Id id, uint32_t index) const;
  uint32_t MemberCount(Id id) const;
  // Whether a scalar or vector may be computed with and have constants. A module may have 8- and
  // 16-bit types only to load, store and convert them.
  bool HasArithmetic(Id id) const;

  // These look through copies. Specialisation constants do not count as constants.
  bool IsConstant(Id id) const;
  // The bits of each lane of a scalar or vector constant, zero-extended. Otherwise empty.
  std::vector<uint64_t> Lanes(Id id) const;
  // The bits of a scalar constant, or of a vector whose lanes are all alike.
  std::optional<uint64_t> Bits(Id id) const;

  // These find or add a declaration. The module must have the capability that it needs.
  Id BoolType(uint32_t lanes = 1);
  Id IntType(uint32_t width, bool is_signed, uint32_t lanes = 1);
  Id FloatType(uint32_t width, uint32_t lanes = 1);
  Id Constant(Id type, uint64_t bits_of_every_lane);
  Id ConstantFromLanes(Id type, const std::vector<uint64_t>& lanes);
  Id Null(Id type) { return Declare(Op::OpConstantNull, type, {}); }
  Id Declare(Op op, Id type, std::vector<uint32_t> args);
  // Always a new one. It is listed by the entry points if the version asks for that.
  Id AddPrivateVariable(Id pointee, Id initializer);

  // Adds an instruction before `place`, which is no phi or variable, and gives its id if it has
  // one. Before a terminator means before its merge instruction too.
  Id Insert(const Inst& place, Op op, Id type, std::vector<uint32_t> args);
  // Keeps the id and the type, and drops the decorations that only some opcodes may have.
  void Rewrite(Inst& inst, Op op, std::vector<uint32_t> args);
  // Makes `inst`, which is no phi, a copy of the value, or a bitcast if their types differ.
  void Forward(Inst& inst, Id value);
  // For an instruction without a result. It becomes an OpNop, and those are not written.
  static void Remove(Inst& inst);

 private:
  using Position = std::list<Inst>::iterator;

  Shader() = default;
  Inst& Add(Position before, Inst inst);
  void Index();
  void NoteUses(Inst& inst);
  void Connect(Block& block);
  void FindDominators(const Function& function);
  Id AddGlobal(Op op, Id type, std::vector<uint32_t> args);
  Id VectorOf(Id scalar, uint32_t lanes);

  std::vector<uint32_t> header_;
  std::list<Inst> instructions_;
  // By Inst::position, with the end of the list last.
  std::vector<Position> positions_;
  std::vector<Inst*> globals_;
  std::vector<Inst*> code_;
  std::deque<Block> blocks_;
  std::deque<Function> functions_;
  std::vector<spv::Capability> capabilities_;
  std::vector<Id> glsl_imports_;
  std::vector<Inst*> entry_points_;
  std::unordered_map<Id, Inst*> definitions_;
  std::unordered_map<Id, Id> copy_sources_;
  std::unordered_map<Id, Function*> functions_by_id_;
  std::unordered_map<Id, std::vector<Inst*>> users_;
  std::unordered_map<Id, std::vector<Inst*>> decorations_;
  // By opcode, type and operands. Filled on first use.
  std::map<std::vector<uint32_t>, Id> declarations_;
  size_t dominator_clock_ = 0;
};

// One case of an OpSwitch. Its literal starts at args[at], and takes two words if it has 64 bits.
struct Case {
  uint64_t literal = 0;
  Id target = 0;
  size_t at = 0;
};
std::vector<Case> CasesOf(const Shader& shader, const Inst& op_switch);

// The value that a phi takes from a predecessor, or zero.
Id Incoming(const Inst& phi, const Block& from);

}  // namespace morph::planted

#endif  // TESTING_PLANTED_SHADER_H_
