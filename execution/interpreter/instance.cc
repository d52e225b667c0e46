#include "execution/interpreter/instance.h"

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "absl/strings/str_cat.h"

namespace morph::interpreter {
namespace {

constexpr Value kWord = {.count = 1, .width = 32};

// A bool takes a word.
uint32_t SizeInPort(const Value& scalar) { return scalar.width == 1 ? 4 : scalar.width / 8; }
uint32_t WordsInPayload(const Value& scalar) { return scalar.width == 64 ? 2 : 1; }

}  // namespace

Cell PeekScalar(const Invocation& self, uint32_t variable, const Value& scalar) {
  const Memory* memory = self.stage->binding(variable).memory;
  if (memory == nullptr) return self.cells[self.program->variables[variable].slot + scalar.slot];
  return memory->Peek(scalar.slot * kBytesPerWorkgroupCell, (scalar.width + 7) / 8);
}

void PokeScalar(const Invocation& self, uint32_t variable, const Value& scalar, const Cell& cell) {
  if (Memory* memory = self.stage->binding(variable).memory) {
    memory->Poke(scalar.slot * kBytesPerWorkgroupCell, (scalar.width + 7) / 8, cell);
  } else {
    self.cells[self.program->variables[variable].slot + scalar.slot] = cell;
  }
}

Instance& InstanceOf(const Invocation& self) {
  if (self.stage->instance() == nullptr) Unsupported("this instruction in this stage");
  return *self.stage->instance();
}

Cell Instance::Generate(std::initializer_list<uint32_t> key, const Value& scalar) const {
  return {scalar.is_float ? GeneratedFloat(work_, key, scalar.width)
                          : GeneratedBelow(work_, key, scalar.width == 1 ? 2 : 4)};
}

std::optional<uint32_t> Instance::OffsetIn(const Port* port, uint32_t owner, uint32_t row,
                                           uint32_t column, const Value& scalar) const {
  if (port == nullptr || row >= port->rows) return std::nullopt;
  const Resource& resource = machine_.test_case().resources[port->resource];
  const uint32_t size = ColumnSize(resource);
  if (resource.format && (size != SizeInPort(scalar) ||
                          scalar.is_float != (resource.format->kind == Format::Kind::kFloat))) {
    Unsupported(absl::StrCat("a way to match ", RoleOf(*port), " with a scalar of another type"));
  }
  if (uint64_t{column} * size + SizeInPort(scalar) > uint64_t{port->columns} * size) {
    return std::nullopt;
  }
  return ((owner * port->rows + row) * port->columns + column) * size;
}

Cell Instance::Read(const Port* port, uint32_t owner, uint32_t row, uint32_t column,
                    const Value& scalar) const {
  const std::optional<uint32_t> offset = OffsetIn(port, owner, row, column, scalar);
  if (!offset) return kPoisonCell;
  Cell cell = machine_.resource(port->resource).Peek(*offset, SizeInPort(scalar));
  if (scalar.width == 1) cell.bits = cell.bits != 0;
  return cell;
}

void Instance::Write(const Port* port, uint32_t row, uint32_t column, const Value& scalar,
                     const Cell& cell) const {
  if (const std::optional<uint32_t> offset = OffsetIn(port, index_, row, column, scalar)) {
    machine_.resource(port->resource).Poke(*offset, SizeInPort(scalar), cell);
  }
}

void Instance::WriteWord(Port::Kind kind, uint32_t row, uint32_t column, const Cell& cell) const {
  Write(FindPort(work_, kind), row, column, kWord, cell);
}

void Instance::WriteOutput(const Invocation& self, const InterfaceRow& output, uint32_t row) const {
  const Port::Kind kind = output.is_patch ? Port::Kind::kPatchOutput : Port::Kind::kOutput;
  for (const Varying& varying : output.scalars.varyings) {
    Write(FindPort(work_, kind, varying.location), row, varying.component, varying.value,
          PeekScalar(self, output.variable, varying.value));
  }
  machine_.budget().Work(output.scalars.varyings.size() * work_.ports.size());
  for (const auto& [built_in, value] : output.scalars.built_ins) {
    const Port* port = FindPort(work_, Port::Kind::kBuiltInOutput, static_cast<uint32_t>(built_in));
    Value scalar = value;
    for (uint32_t i = 0; i < value.count; ++i, ++scalar.slot) {
      Write(port, row, i, scalar, PeekScalar(self, output.variable, scalar));
    }
    machine_.budget().Work(value.count);
  }
}

void Instance::ReadPayload(const Invocation& self, const Payload& payload, const Port* port) const {
  uint32_t column = 0;
  for (const Value& scalar : payload.scalars) {
    PokeScalar(self, payload.variable, scalar, Read(port, index_, 0, column, scalar));
    column += WordsInPayload(scalar);
  }
  machine_.budget().Work(payload.scalars.size());
}

void Instance::WritePayload(const Invocation& self, const Payload& payload, const Port* port,
                            uint32_t row, uint32_t first_column) const {
  uint32_t column = first_column;
  for (const Value& scalar : payload.scalars) {
    Write(port, row, column, scalar, PeekScalar(self, payload.variable, scalar));
    column += WordsInPayload(scalar);
  }
  machine_.budget().Work(payload.scalars.size());
}

void Instance::DoubtOutputs() const {
  for (const Port& port : work_.ports) {
    if (!IsWritable(port, machine_.test_case().shaders[0].stage)) continue;
    Memory& memory = machine_.resource(port.resource);
    const uint32_t size = ColumnSize(machine_.test_case().resources[port.resource]);
    const uint32_t count = port.rows * port.columns;
    for (uint32_t i = index_ * count; i < (index_ + 1) * count; ++i) {
      memory.Poke(i * size, size, WithDoubts(memory.Peek(i * size, size), kFragile));
    }
    machine_.budget().Work(count);
  }
}

}  // namespace morph::interpreter
