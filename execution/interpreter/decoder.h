// Turns a shader into a Program. The families under instructions/ decode their own opcodes with
// the services here.
//
// What is unsupported halts a run only when it is reached, so dead code may hold anything.

#ifndef EXECUTION_INTERPRETER_DECODER_H_
#define EXECUTION_INTERPRETER_DECODER_H_

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/ir/module.h"
#include "execution/interpreter/budget.h"
#include "execution/interpreter/program.h"
#include "execution/interpreter/types.h"
#include "execution/test_case.h"

namespace morph::interpreter {

// The descriptors give the lengths of runtime arrays of descriptors.
Program Decode(const Shader& shader, const std::vector<Descriptor>& descriptors, Budget& budget);

// An instruction, or the one that an OpSpecConstantOp or an OpExtInst holds.
struct Operation {
  uint32_t word_count() const { return inst.word_count() - first; }
  uint32_t word(uint32_t position) const { return inst.word(first + position); }
  Inst operand(uint32_t position) const { return inst.operand(first + position); }

  Inst inst;
  Op opcode;
  uint32_t first = 0;
};

class Decoder {
 public:
  Decoder(const Shader& shader, const std::vector<Descriptor>& descriptors, Budget& budget);
  Program Run() &&;

  Program& program() { return program_; }
  Budget& budget() { return budget_; }
  const Types& types() const { return types_; }

  Value ValueOf(Inst inst);
  Value Temporary(Type type);
  Value Temporary(uint32_t cells);
  // The bits of a scalar constant after specialization, unless it is something else or in doubt.
  std::optional<uint64_t> ConstantBits(Inst inst);
  FloatRules RulesFor(Inst inst, uint32_t width) const;

  // For a step that comes before the instruction that is being decoded.
  void Emit(const Instruction& instruction);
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
  void DecodeOrDefer(Inst inst);
  Instruction DecodeOperation(const Operation& operation);
  void Link();

  // constants.cc
  void DeclareGlobals();
  void DefineConstant(Inst constant);
  uint64_t SpecializedBits(Inst constant) const;
  void Evaluate(Inst constant);

  // variables.cc
  void DeclareInterface();
  Value DeclareVariable(Inst inst);
  void DeclareDescriptors(Inst inst, Type type, Variable variable);
  void DeclareWorkgroupVariable(Type type, Variable variable);

  const Shader& shader_;
  const std::vector<Descriptor>& descriptors_;
  Budget& budget_;
  Program program_;
  const Module& module_;
  Types types_;
  Inst entry_point_;
  // For 16, 32 and 64 bits.
  std::array<FloatRules, 3> float_rules_ = {{{.width = 16}, {.width = 32}, {.width = 64}}};

  absl::flat_hash_map<Id, Halt> undecodable_constants_;
  absl::flat_hash_map<Id, MatrixLayout> matrix_layouts_;
  // By the id of a function or a label: its index in the code, once it has been decoded.
  absl::flat_hash_map<Id, uint32_t> starts_;
  absl::flat_hash_map<Id, uint32_t> loop_counters_;
  std::vector<std::pair<uint32_t, Function>> calls_;
  uint32_t source_ = 0;
  uint32_t loop_ = 0;
};

// Follows access chains and copies back to a variable, a parameter or a variable pointer.
Inst RootOf(Inst pointer);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_DECODER_H_
