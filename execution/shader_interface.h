// What a shader takes from its pipeline, and gives to it.

#ifndef EXECUTION_SHADER_INTERFACE_H_
#define EXECUTION_SHADER_INTERFACE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/ir/module.h"
#include "execution/test_case.h"

namespace morph {

// A variable that descriptors are bound to.
struct Binding {
  Inst variable;
  uint32_t set;
  uint32_t binding;
  // Of one descriptor: a block, an image or a sampler. Null for an untyped buffer.
  Type type;
  // Nothing if no Descriptor can fill it, and then `obstacle` says what it is.
  std::optional<Descriptor::Kind> kind;
  std::string obstacle;
  // 0 for a runtime array.
  uint32_t count = 1;
  bool is_array = false;
  // By a function that the entry point can reach.
  bool is_used = false;
};

// What an OpTypeImage says of its image's shape.
struct ImageShape {
  spv::Dim dim;
  bool is_arrayed;
  bool is_multisampled = false;

  bool operator==(const ImageShape&) const = default;
};

ImageShape ShapeOf(Type image);

// One location of an input or an output.
struct Slot {
  Inst variable;
  uint32_t location;
  // A scalar or a vector.
  Type type;
  uint32_t first_component;
  // How many vertices or primitives the variable has it for.
  uint32_t rows = 1;
};

// The views show the module after specialization, so its variables have their sizes.
struct ShaderInterface {
  std::shared_ptr<const Module> module;
  Inst entry_point;
  // Sorted by set and binding. Several may share one.
  std::vector<Binding> bindings = {};
  // The block of the push constants that it uses, or else of any that it declares.
  std::optional<Type> push_constants = {};
  bool uses_push_constants = false;
  // Built-ins have no slot.
  std::vector<Slot> inputs = {};
  std::vector<Slot> outputs = {};
  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
  // The Workgroup variables that it uses.
  std::vector<Inst> workgroup_variables = {};
  // By index(), whether the entry point can reach each function.
  std::vector<bool> reachable = {};
  // The block of the shader record, if it uses one.
  std::optional<Type> shader_record = {};

  spv::ExecutionModel stage() const;
  // The first operand of that execution mode, or 0 if it takes none.
  std::optional<uint32_t> Mode(spv::ExecutionMode mode) const;
  // Those of that class that the entry point lists, each once.
  std::vector<Inst> Variables(spv::StorageClass storage) const;
  bool Uses(Inst global) const;
  bool UsesBuiltIn(spv::BuiltIn built_in) const;
};

// The shader must be valid. The error is Unimplemented if a size that matters cannot be worked out.
absl::StatusOr<ShaderInterface> Reflect(const Shader& shader);

// Of a variable that descriptors are bound to. Nothing if none can fill it.
std::optional<Descriptor::Kind> DescriptorKindOf(Inst variable);

// Whether a descriptor of the kind `given` can stand where a variable wants one of the kind
// `wanted`.
bool Serves(Descriptor::Kind given, Descriptor::Kind wanted);

// The type of what a variable holds. Null if an untyped variable does not say.
Type ContentsOf(Inst variable);

// It stops counting far beyond what any interface holds.
uint64_t ScalarCount(Type type);
// Whether each scalar is a number of 32 bits, or a bool.
bool HasOnlyWords(Type type);

// Of the descriptor that an OpTypeImage needs, with a sampler or without.
Descriptor::Kind KindOfImage(Type image, bool is_combined);

// What is added to a fragment output's location to find its attachment. The second source of a
// blend gets one of its own, far from the others, which only the interpreter can be given.
uint32_t LocationShift(Inst output);

// Whether an Input or Output variable, or any member of its block, has the decoration.
bool IsDecoratedWithin(Inst variable, spv::Decoration kind);

// Whether an Input or Output variable is an array with an element for each vertex or primitive.
bool IsArrayed(Inst variable, spv::ExecutionModel stage);

// The variable's name, or else its type's, or else its id.
std::string VariableName(Inst variable);

// In words, such as "storage buffer".
std::string_view NameOf(Descriptor::Kind kind);

}  // namespace morph

#endif  // EXECUTION_SHADER_INTERFACE_H_
