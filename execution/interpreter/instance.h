// One vertex, patch, geometry invocation, workgroup or ray of a lone stage, with its part of each
// port.

#ifndef EXECUTION_INTERPRETER_INSTANCE_H_
#define EXECUTION_INTERPRETER_INSTANCE_H_

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "execution/interpreter/invocation.h"
#include "execution/interpreter/machine.h"
#include "execution/ports.h"

namespace morph::interpreter {

// A scalar of a variable that is in the registers or shared. Its slot counts from the variable's
// start. Neither takes part in races.
Cell PeekScalar(const Invocation& self, uint32_t variable, const Value& scalar);
void PokeScalar(const Invocation& self, uint32_t variable, const Value& scalar, const Cell& cell);

class Instance {
 public:
  Instance(const LoneStage& work, Machine& machine, uint32_t index)
      : work_(work), machine_(machine), index_(index) {}

  const LoneStage& work() const { return work_; }
  uint32_t index() const { return index_; }
  // Whether a driver's own stages and draw give it its built-in inputs.
  bool is_for_driver() const { return IsDriver(machine_.state().freedoms); }

  // A small value that follows from the seed and the key, and so is the same for every module.
  Cell Generate(std::initializer_list<uint32_t> key, const Value& scalar) const;

  // From the part of the port that belongs to `owner`. Poison if the port has no such place.
  Cell Read(const Port* port, uint32_t owner, uint32_t row, uint32_t column,
            const Value& scalar) const;
  // What the port has no place for is not observed.
  void Write(const Port* port, uint32_t row, uint32_t column, const Value& scalar,
             const Cell& cell) const;
  void WriteWord(Port::Kind kind, uint32_t row, uint32_t column, const Cell& cell) const;

  // Copies an output to a row of its ports.
  void WriteOutput(const Invocation& self, const InterfaceRow& output, uint32_t row) const;
  // A payload takes a word for each scalar, or two if it has 64 bits.
  void ReadPayload(const Invocation& self, const Payload& payload, const Port* port) const;
  void WritePayload(const Invocation& self, const Payload& payload, const Port* port, uint32_t row,
                    uint32_t first_column) const;

  // Makes fragile all that it has given, or might have.
  void DoubtOutputs() const;

  // The vertices that a geometry shader has emitted, or the calls that a shader has made.
  uint32_t events = 0;
  uint32_t strip = 0;
  bool is_strip_empty = true;
  // From OpSetMeshOutputsEXT or OpEmitMeshTasksEXT.
  std::optional<std::array<Cell, 3>> counts;

 private:
  std::optional<uint32_t> OffsetIn(const Port* port, uint32_t owner, uint32_t row, uint32_t column,
                                   const Value& scalar) const;

  const LoneStage& work_;
  Machine& machine_;
  uint32_t index_;
};

// It halts unless the invocation belongs to a lone stage.
Instance& InstanceOf(const Invocation& self);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTANCE_H_
