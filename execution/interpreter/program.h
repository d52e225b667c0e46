// An entry point, specialized and decoded for running.
//
// Shaders do not recurse, so every value and every variable of an invocation has a fixed place in
// one array of cells, its registers.

#ifndef EXECUTION_INTERPRETER_PROGRAM_H_
#define EXECUTION_INTERPRETER_PROGRAM_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/ir/module.h"
#include "core/semantics/table.h"
#include "execution/interpreter/cell.h"
#include "execution/interpreter/halt.h"
#include "execution/interpreter/handler.h"
#include "execution/test_case.h"

namespace morph::interpreter {

struct Group;

using GroupHandler = void (*)(const Instruction&, const Group&);

// Some entries of one of the program's tables.
struct Range {
  template <typename T>
  absl::Span<const T> In(const std::vector<T>& table) const {
    return {table.data() + first, size};
  }

  uint32_t first = 0;
  uint32_t size = 0;
};

template <typename T>
Range Append(std::vector<T>& table, const std::vector<T>& entries) {
  const Range range = {static_cast<uint32_t>(table.size()), static_cast<uint32_t>(entries.size())};
  table.insert(table.end(), entries.begin(), entries.end());
  return range;
}

// The invocations that run an instruction together.
enum class Scope : uint8_t { kInvocation, kQuad, kSubgroup, kWorkgroup };

struct ImageShape {
  uint32_t coordinates() const { return is_cube ? 3 : dimensions + is_arrayed; }

  // Of one layer or face.
  uint8_t dimensions = 0;
  bool is_cube = false;
  bool is_arrayed = false;
  bool is_multisampled = false;
  // Its coordinates count from the fragment's pixel.
  bool is_input_attachment = false;
};

// Its operands are the first four that are values, each at its position, unless its family moves
// them.
struct Instruction : semantics::Computation {
  Handler run;
  // If it is in the table of operations.
  semantics::Evaluator evaluate;
  // These two are its family's to use.
  Range details;
  uint64_t literal = 0;
  ImageShape image;
  Scope scope = Scope::kInvocation;
  GroupHandler run_together = nullptr;
  // Inst::index() of what it was decoded from.
  uint32_t source = 0;
  // The innermost of Program::loops around it.
  uint32_t loop = 0;
};

// A step of another instruction.
inline Instruction Step(Handler run, Value result = {}, Value operand = {}) {
  Instruction op;
  op.run = run;
  op.result = result;
  op.in[0] = operand;
  return op;
}

struct Move {
  uint32_t to;
  uint32_t from;
  uint32_t count;
};

struct Edge {
  // An index into Program::code.
  uint32_t target = 0;
  Id label = 0;
  // What the target's phis do.
  Range moves;
  // If the target is a loop header, the slot that counts its iterations.
  uint32_t counter = 0;
  bool is_back_edge = false;
  // The case of a switch that takes it.
  uint64_t selector = 0;
};

struct Loop {
  uint32_t parent = 0;
  // An index into Program::code.
  uint32_t header = 0;
  uint32_t counter = 0;
};

// An index of an access chain that is not known before the run.
struct Index {
  // Only the element of an OpPtrAccessChain is signed.
  enum class Kind : uint8_t { kElement, kSigned, kDescriptor };

  Value value;
  Kind kind;
  uint32_t length;
  uint32_t stride;
};

// Where a scalar lies in memory, from the start of its composite.
struct Field {
  uint32_t offset;
  uint32_t size;
};

// What a pointer can point into. An array of descriptors has one for each element.
struct Variable {
  spv::StorageClass storage = spv::StorageClass::Max;
  Id id = 0;
  // A variable in the registers, or a Workgroup variable with no explicit layout, has cells.
  uint32_t slot = 0;
  uint32_t cells = 0;
  // A Workgroup variable's size and, if it is a block with an initializer, its fields.
  uint32_t bytes = 0;
  Range fields;
  // The slot of its first value, or 0.
  uint32_t initializer = 0;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;
  uint32_t elements = 1;
  std::optional<Descriptor::Kind> kind = {};
};

// A scalar of an Input or Output variable that has a location.
struct Varying {
  uint32_t location;
  uint32_t component;
  Value value;
  bool is_flat;
  bool is_perspective;
  bool is_relaxed;
  // The vertex that gives it, if it is flat.
  uint32_t vertex = 0;
};

struct BuiltInVariable {
  spv::BuiltIn kind;
  Value value;
};

struct Interface {
  std::vector<Varying> varyings;
  std::vector<BuiltInVariable> built_ins;
};

// An Input or Output variable of a lone stage, or its element for one vertex or primitive.
struct InterfaceRow {
  uint32_t variable;
  uint32_t row;
  bool is_arrayed;
  bool is_patch;
  bool is_per_primitive;
  // Their slots count from the start of the variable.
  Interface scalars = {};
};

// A variable that passes between shaders as a whole.
struct Payload {
  uint32_t variable;
  // Their slots count from the start of the variable.
  std::vector<Value> scalars = {};
};

// How a cooperative matrix lies in memory. A line is a row or a column.
struct MatrixAccess {
  uint32_t lines;
  uint32_t line_length;
  bool is_column_major;
  bool is_private;
  // In bytes, as the shader sees them: what a stride counts, and what is moved at a time.
  uint32_t pointee_size;
  uint32_t unit_size;
  // How far apart units lie in our memory.
  uint32_t unit_step;
  // Of the array that it lies in, if that is known.
  uint32_t array_length = 0;
};

// Only a driver arranges subgroups. It also places buffers, traverses scenes in its own order,
// shares out cooperative matrices and feeds the stages of a draw.
constexpr bool IsDriver(const Freedoms& freedoms) { return freedoms.arranges_subgroups; }

// A Workgroup variable with no explicit layout takes this many bytes for each cell.
inline constexpr uint32_t kBytesPerWorkgroupCell = 8;

struct Program {
  // Whether each invocation has its own variables of that class.
  bool IsInRegisters(spv::StorageClass storage) const;
  // Whether a workgroup or a patch shares them.
  bool IsShared(spv::StorageClass storage) const;
  // Whether its invocations form workgroups or patches.
  bool has_workgroups() const;

  // Views point at it, so it stays put when the program moves.
  std::unique_ptr<const Module> module;
  spv::ExecutionModel stage = spv::ExecutionModel::GLCompute;
  Id entry_function = 0;
  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};

  // The entry function comes first. Within a function, a construct comes before its merge block.
  std::vector<Instruction> code;
  // What each invocation starts with: the constants, and undefined cells.
  std::vector<Cell> registers{1};
  // By id. A slot of 0 means that it has none.
  std::vector<Value> values;
  // After null come the buffers that have device addresses, so such an address is a pointer's bits.
  std::vector<Variable> variables{1};
  uint32_t device_buffers = 0;
  // Only the inputs that the code mentions.
  Interface inputs;
  Interface outputs;
  // The same by variable, outside compute and fragment shaders.
  std::vector<InterfaceRow> input_rows;
  std::vector<InterfaceRow> output_rows;
  std::vector<Payload> payloads;

  std::vector<Move> moves;
  std::vector<Edge> edges;
  std::vector<Loop> loops{1};
  std::vector<Index> indices;
  std::vector<Field> fields;
  std::vector<MatrixAccess> matrix_accesses;
  // For instructions that have more than four.
  std::vector<Value> operands;
  std::vector<semantics::Domain> domains;
  // What the instructions that could not be decoded do when they are reached.
  std::vector<Halt> halts;

  // In bytes, of all that it reads or writes through an explicit layout.
  uint32_t smallest_scalar = 4;
  bool has_workgroup_blocks = false;
  bool has_group_instructions = false;
  bool has_cooperative_matrices = false;
  // Inst::index() of the first instruction or input that depends on how subgroups are arranged.
  uint32_t subgroup_user = 0;
  bool reconverges_maximally = false;
  bool has_quad_derivatives = false;
  // From the execution modes of fragment shaders. The promise is of how the depth that it writes
  // compares with the rasterizer's.
  bool tests_early = false;
  bool tests_early_and_late = false;
  bool replaces_depth = false;
  CompareOp depth_promise = CompareOp::kAlways;
  // From the execution modes of tessellation, geometry and mesh shaders.
  uint32_t output_vertices = 0;
  uint32_t output_primitives = 0;
  uint32_t invocations_per_primitive = 1;
  spv::ExecutionMode tessellated_shape = spv::ExecutionMode::Triangles;
  bool emits_points = false;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_PROGRAM_H_
