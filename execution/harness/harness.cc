#include "execution/harness/harness.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "execution/case_check.h"
#include "execution/harness/capture.h"
#include "execution/harness/capture_layout.h"
#include "execution/harness/neighbours.h"
#include "execution/ports.h"
#include "execution/shader_interface.h"

namespace morph {
namespace {

using harness::CaptureLayout;
using harness::FedWord;
using harness::Neighbours;
using spv::ExecutionModel;
using spv::StorageClass;

constexpr uint32_t kWord = sizeof(uint32_t);

uint32_t WordAt(const Bytes& bytes, uint32_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], kWord);
  return word;
}

uint32_t OffsetIn(const Port& port, uint32_t instance, uint32_t row, uint32_t column) {
  return ((instance * port.rows + row) * port.columns + column) * kWord;
}

std::vector<Shader> InOrder(Neighbours neighbours, Shader shader) {
  std::vector<Shader> shaders = std::move(neighbours.earlier);
  shaders.push_back(std::move(shader));
  std::ranges::move(neighbours.later, std::back_inserter(shaders));
  return shaders;
}

bool HasWorkgroups(ExecutionModel stage) {
  return stage == ExecutionModel::TaskEXT || stage == ExecutionModel::MeshEXT;
}

bool WritesResources(const ShaderInterface& interface) {
  for (Inst inst : interface.module->instructions()) {
    if (!interface.reachable[inst.function().index()]) continue;
    if (inst.Is(Op::OpImageWrite) ||
        (ClassOf(inst.opcode()) == OpcodeClass::kAtomic && !inst.Is(Op::OpAtomicLoad))) {
      return true;
    }
    // The extended instructions are those like Modf, which give a result through a pointer.
    const Inst pointer =
        inst.Is(Op::OpStore, Op::OpCopyMemory, Op::OpCopyMemorySized) ? inst.operand(0)
        : inst.Is(Op::OpExtInst) && !inst.IsDebugInfo() ? inst.operand(inst.word_count() - 1)
                                                        : interface.module->none();
    const StorageClass storage = pointer.type().storage_class();
    if (storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
        storage == StorageClass::PhysicalStorageBuffer) {
      return true;
    }
  }
  return false;
}

absl::Status CheckRunnable(const TestCase& lone, const ShaderInterface& interface) {
  const ExecutionModel stage = interface.stage();
  if (stage > ExecutionModel::Geometry && !HasWorkgroups(stage)) {
    return absl::UnimplementedError("running a ray-tracing stage on a driver");
  }
  if (!HasWorkgroups(stage) && WritesResources(interface)) {
    return absl::UnimplementedError(
        "a store to a buffer or an image, in a stage that a driver may run more than once");
  }
  const LoneStage& work = std::get<LoneStage>(lone.work);
  for (const Port& port : work.ports) {
    const Resource& resource = lone.resources[port.resource];
    if (ColumnSize(resource) != kWord) {
      return absl::UnimplementedError("an input or output that is not 32 bits wide");
    }
    if (stage != ExecutionModel::MeshEXT || port.kind != Port::Kind::kPayload) continue;
    const auto first = resource.bytes.begin();
    if (work.instances > 1 && !std::equal(first + OffsetIn(port, 1, 0, 0),
                                          first + OffsetIn(port, work.instances, 0, 0), first)) {
      return absl::UnimplementedError("workgroups of one launch with different payloads");
    }
  }
  if (interface.UsesBuiltIn(spv::BuiltIn::PatchVertices) &&
      work.input_vertices != harness::PrimitiveSize(interface)) {
    return absl::UnimplementedError("a patch of another size than the shader declares");
  }
  return absl::OkStatus();
}

uint32_t FreeBinding(const TestCase& lone, const ShaderInterface& interface) {
  uint32_t free = 0;
  const auto is_there = [&](const auto& each) { return each.set == 0 && each.binding == free; };
  while (std::ranges::any_of(lone.descriptors, is_there) ||
         std::ranges::any_of(interface.bindings, is_there)) {
    ++free;
  }
  return free;
}

// 0 where the case has none, and the interpreter gives poison.
uint32_t InputWord(const TestCase& lone, const FedWord& word, uint32_t primitive, uint32_t row) {
  const LoneStage& work = std::get<LoneStage>(lone.work);
  const Port* port = nullptr;
  switch (word.kind) {
    case FedWord::Kind::kBuiltIn:
      return GeneratedFloat(work, {word.number, primitive, row, word.column}, 32);
    case FedWord::Kind::kInput:
      port = FindPort(work, Port::Kind::kInput, word.number);
      break;
    case FedWord::Kind::kPatchInput:
      port = FindPort(work, Port::Kind::kPatchInput, word.number);
      row = 0;
      break;
    case FedWord::Kind::kPayload:
      port = FindPort(work, Port::Kind::kPayload,
                      static_cast<uint32_t>(StorageClass::TaskPayloadWorkgroupEXT));
      break;
  }
  if (port == nullptr || primitive >= work.instances || row >= port->rows ||
      word.column >= port->columns) {
    return 0;
  }
  return WordAt(lone.resources[port->resource].bytes, OffsetIn(*port, primitive, row, word.column));
}

// A vertex shader reads its ports as they are, but for the vertices that fill up a triangle.
absl::Status AddAttributes(const ShaderInterface& interface, const LoneStage& work,
                           TestCase& test_case) {
  BarePipeline& pipeline = std::get<BarePipeline>(test_case.work);
  for (const Slot& slot : interface.inputs) {
    if (std::ranges::count(pipeline.attributes, slot.location, &Draw::Attribute::location))
      continue;
    if (!HasOnlyWords(slot.type))
      return absl::UnimplementedError("an input that is not 32 bits wide");
    const Format::Kind kind = slot.type.scalar().is_float()    ? Format::Kind::kFloat
                              : slot.type.scalar().is_signed() ? Format::Kind::kSint
                                                               : Format::Kind::kUint;
    const Format format = {kind, 4, 32};
    Resource vertices = {VariableName(slot.variable), {}, format};
    if (const Port* port = FindPort(work, Port::Kind::kInput, slot.location)) {
      if (port->rows != 1 || port->columns != format.components) {
        return absl::UnimplementedError("a vertex input whose table has another shape");
      }
      vertices.bytes = test_case.resources[port->resource].bytes;
    }
    vertices.bytes.resize(size_t{std::max(pipeline.count, 1U)} * format.size());
    pipeline.attributes.push_back({slot.location, static_cast<uint32_t>(test_case.resources.size()),
                                   format, 0, format.size()});
    test_case.resources.push_back(std::move(vertices));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TestCase> PipelineToCompile(const Shader& shader) {
  MORPH_ASSIGN_OR_RETURN(const ShaderInterface interface, Reflect(shader));
  MORPH_ASSIGN_OR_RETURN(Neighbours neighbours, harness::NeighboursToCompile(interface));
  return TestCase{.shaders = InOrder(std::move(neighbours), shader),
                  .work = BarePipeline{.primitive_size = harness::PrimitiveSize(interface)}};
}

absl::StatusOr<Harness> Harness::Around(const TestCase& lone) {
  MORPH_ASSIGN_OR_RETURN(const std::vector<ShaderInterface> interfaces, CheckInterpreterCase(lone));
  const ShaderInterface& interface = interfaces[0];
  MORPH_RETURN_IF_ERROR(CheckRunnable(lone, interface));
  const LoneStage& work = std::get<LoneStage>(lone.work);
  const ExecutionModel stage = interface.stage();
  const uint32_t binding = FreeBinding(lone, interface);
  MORPH_ASSIGN_OR_RETURN(const CaptureLayout layout, CaptureLayout::Of(interface, work));
  MORPH_ASSIGN_OR_RETURN(Neighbours neighbours, harness::NeighboursToRun(interface, work, binding));

  const uint32_t size = HasWorkgroups(stage) ? 1 : harness::PrimitiveSize(interface);
  const uint32_t instances_per_primitive =
      stage == ExecutionModel::Vertex
          ? size
          : std::max(interface.Mode(spv::ExecutionMode::Invocations).value_or(1), 1U);
  // A mesh shader's workgroups all come from one of the task shader, if there is one.
  const uint32_t primitives =
      stage == ExecutionModel::MeshEXT && !neighbours.earlier.empty()
          ? 1
          : (uint64_t{work.instances} + instances_per_primitive - 1) / instances_per_primitive;
  constexpr uint64_t kMostWords = 4 << 20;
  if (uint64_t{primitives} * size * (neighbours.row.size() + 1) +
          uint64_t{work.instances} * layout.words.size() >
      kMostWords) {
    return absl::UnimplementedError("so many inputs and outputs");
  }
  std::vector<uint32_t> table;
  for (uint32_t vertex = 0; vertex < primitives * size; ++vertex) {
    for (const FedWord& word : neighbours.row) {
      table.push_back(InputWord(lone, word, vertex / size, vertex % size));
    }
  }
  const uint32_t first_word = table.size();
  MORPH_ASSIGN_OR_RETURN(Shader shader,
                         harness::WithCapture(lone.shaders[0], interface, layout,
                                              {binding, first_word, work.instances}));

  Harness harness;
  for (uint32_t instance = 0; instance < work.instances; ++instance) {
    const uint32_t start = table.size() * kWord;
    for (const auto& [port, row, column, count] : layout.words) {
      table.push_back(0);
      if (port == nullptr) continue;
      Link link = {static_cast<uint32_t>(table.size() - 1) * kWord, port->resource,
                   OffsetIn(*port, instance, row, column), std::nullopt, row};
      if (count) link.count = start + (layout.counts + *count) * kWord;
      table.back() = WordAt(lone.resources[link.resource].bytes, link.in_port);
      harness.links_.push_back(link);
    }
    if (stage != ExecutionModel::Geometry) continue;
    // If the shader does not run at all, that is a wrong result and not another order.
    table[start / kWord + layout.order] = instance / instances_per_primitive * size;
    harness.orders_.push_back({start + layout.order * kWord, table[start / kWord + layout.order]});
  }
  // A buffer cannot be empty.
  table.push_back(0);

  TestCase& made = harness.case_ = lone;
  made.shaders = InOrder(std::move(neighbours), std::move(shader));
  made.work = BarePipeline{.is_run = true, .count = primitives * size, .primitive_size = size};
  harness.table_ = made.resources.size();
  Resource& resource = made.resources.emplace_back("table", Bytes(table.size() * kWord));
  std::memcpy(resource.bytes.data(), table.data(), resource.bytes.size());
  made.descriptors.push_back({Descriptor::Kind::kStorageBuffer, 0, binding, 0, harness.table_});
  if (stage == ExecutionModel::Vertex) MORPH_RETURN_IF_ERROR(AddAttributes(interface, work, made));
  return harness;
}

Outcome Harness::Unpack(Outcome outcome) const {
  if (outcome.outputs.empty()) return outcome;
  const Bytes table = std::move(outcome.outputs[table_].bytes);
  outcome.outputs.resize(table_);
  for (const Order& order : orders_) {
    if (WordAt(table, order.in_table) == order.vertex) continue;
    return {Outcome::Kind::kUnsupported,
            "a driver that gives a geometry shader its vertices in another order, as it may"};
  }
  for (const Link& link : links_) {
    if (link.count && link.row >= WordAt(table, *link.count)) continue;
    std::memcpy(&outcome.outputs[link.resource].bytes[link.in_port], &table[link.in_table], kWord);
  }
  return outcome;
}

Outcome Harness::Pack(Outcome outcome) const {
  for (size_t i = table_; i < case_.resources.size(); ++i) {
    outcome.outputs.push_back({case_.resources[i].bytes});
  }
  Output& table = outcome.outputs[table_];
  table.certainty.assign(table.bytes.size(), Certainty::kFragile);
  for (const Link& link : links_) {
    const Output& port = outcome.outputs[link.resource];
    for (uint32_t i = 0; i < kWord; ++i) {
      table.bytes[link.in_table + i] = port.bytes[link.in_port + i];
      table.certainty[link.in_table + i] =
          port.certainty.empty() ? Certainty::kCertain : port.certainty[link.in_port + i];
    }
    const auto tolerance = port.tolerances.find(link.in_port);
    if (tolerance != port.tolerances.end()) table.tolerances[link.in_table] = tolerance->second;
  }
  return outcome;
}

}  // namespace morph
