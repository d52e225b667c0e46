// Turns a shader into a Program. The families under instructions/ decode their own opcodes with
// the services here.
//
// What is unsupported halts a run only when it is reached, so dead code may hold anything.

#ifndef EXECUTION_INTERPRETER_DECODER_H_
#define EXECUTION_INTERPRETER_DECODER_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/ir/module.h"
#include "core/semantics/float_controls.h"
#include "core/semantics/freedoms.h"
#include "execution/interpreter/budget.h"
#include "execution/interpreter/origins.h"
#include "execution/interpreter/program.h"
#include "execution/interpreter/types.h"
#include "execution/test_case.h"

namespace morph::interpreter {

struct DecoderInput {
  const Shader& shader;
  // They give the lengths of runtime arrays of descriptors.
  const std::vector<Descriptor>& descriptors;
  Freedoms freedoms;
  // If it is there, undefined constants get their origins.
  Origins* origins;
  // The highest of the case's device addresses, in steps.
  uint32_t device_buffers = 0;
  // Whether the program is to add to RunState::block_counts.
  bool counts_blocks = false;
};

Program Decode(const DecoderInput& input, Budget& budget);

// An instruction, or the one that an OpSpecConstantOp or an OpExtInst holds.
struct Operation {
  uint32_t word_count() const { return inst.word_count() - first; }
  uint32_t word(uint32_t position) const { return inst.word(first + position); }
  Inst operand(uint32_t position) const { return inst.operand(first + position); }
  semantics::Opcode key() const {
    return opcode == Op::OpExtInst ? function : semantics::Opcode(opcode);
  }

  Inst inst;
  Op opcode;
  uint32_t first = 0;
  // GLSLstd450Bad unless it is from that set.
  GLSLstd450 function = GLSLstd450Bad;
};

class Decoder {
 public:
  Decoder(const DecoderInput& input, Budget& budget);
  Program Run() &&;

  Program& program() { return program_; }
  Budget& budget() { return budget_; }
  const Types& types() const { return types_; }
  const Freedoms& freedoms() const { return freedoms_; }
  bool is_traced() const { return origins_ != nullptr; }
  // Whether anything in the module is RelaxedPrecision.
  bool has_relaxed_precision() const { return has_relaxed_precision_; }

  Value ValueOf(Inst inst);
  Value Temporary(Type type);
  Value Temporary(uint32_t cells);
  // The bits of a scalar constant after specialization, unless it is something else or in doubt.
  std::optional<uint64_t> ConstantBits(Inst inst);
  // Whether it is in the Vulkan memory model, where an access is private unless it says otherwise.
  bool has_private_accesses() const { return module_.Has(spv::Capability::VulkanMemoryModel); }

  // For a step that comes before the instruction that is being decoded.
  void Emit(const Instruction& instruction);
  void DependOnSubgroups(Inst inst);
  // Appends to Program::edges.
  void AddEdge(Block from, Block to, uint64_t selector = 0);
  // The instruction that is being decoded gets the callee's start as its literal.
  void AddCall(Function callee);

  // The layout of what a pointer points to. A pointer to a matrix is never a variable pointer, so
  // this is known before the run.
  MatrixLayout& MatrixLayoutAt(Inst pointer) { return matrix_layouts_[pointer.id()]; }

 private:
  // decoder.cc
  void FindEntryPoint();
  void ReadExecutionModes();
  void ReadWorkgroupSize();
  void DecodeFunction(Function function);
  void StartBlock(Block block);
  void DecodeOrDefer(Inst inst);
  Instruction DecodeOperation(const Operation& operation);
  void Link();

  // constants.cc
  void DeclareGlobals();
  void DefineConstant(Inst constant);
  uint64_t SpecializedBits(Inst constant) const;
  void Evaluate(Inst constant);

  // reconvergence.cc
  void TrackPathInto(Block block);
  void TrackPathBefore(Inst inst);
  void TrackPathAfter(Inst inst);
  void EmitPathStep(Handler handler, Inst construct);

  // variables.cc
  void DeclareInterface();
  Value DeclareVariable(Inst inst);
  void DeclareDescriptors(Inst inst, Type type, Variable variable);
  void DeclareSharedVariable(Type type, Variable variable);
  void DeclareRows(Inst inst, uint32_t variable);

  const Shader& shader_;
  const std::vector<Descriptor>& descriptors_;
  Freedoms freedoms_;
  Origins* origins_;
  Budget& budget_;
  Program program_;
  const Module& module_;
  Types types_;
  Inst entry_point_;
  semantics::FloatControls float_controls_;
  bool has_relaxed_precision_ = false;
  bool tracks_paths_ = false;
  bool counts_blocks_ = false;

  absl::flat_hash_map<Id, Halt> undecodable_constants_;
  absl::flat_hash_map<Id, MatrixLayout> matrix_layouts_;
  // By the id of a function or a label: its index in the code, once it has been decoded.
  absl::flat_hash_map<Id, uint32_t> starts_;
  absl::flat_hash_map<Id, uint32_t> loop_counters_;
  // By the index of a merge instruction or a call: the slot that keeps the path into it.
  absl::flat_hash_map<uint32_t, uint32_t> saved_paths_;
  std::vector<std::pair<uint32_t, Function>> calls_;
  uint32_t source_ = 0;
  uint32_t loop_ = 0;
};

// Follows access chains and copies back to a variable, a parameter or a variable pointer.
Inst RootOf(Inst pointer);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_DECODER_H_
