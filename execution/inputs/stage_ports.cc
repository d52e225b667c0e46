#include "execution/inputs/stage_ports.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "execution/block_layout.h"
#include "execution/format.h"
#include "execution/inputs/tame_values.h"
#include "execution/ports.h"

namespace morph {
namespace {

using Kind = Port::Kind;
using spv::ExecutionModel;
using spv::StorageClass;

constexpr uint64_t kMostBytesOfPorts = 16 << 20;
constexpr uint32_t kMostScalarsOfPayload = 1 << 14;
// Later ones are only counted.
constexpr uint32_t kCallsRecorded = 32;
constexpr uint32_t kComponentsOfLocation = 4;

// Appends the type's scalars, and stops soon after there are too many.
void Flatten(Type type, std::vector<Type>& scalars) {
  if (!type.is_composite()) return scalars.push_back(type);
  for (uint32_t i = 0; i < type.component_count() && scalars.size() <= kMostScalarsOfPayload; ++i) {
    const size_t before = scalars.size();
    Flatten(type.component(i), scalars);
    if (scalars.size() == before && !type.is_struct()) return;
  }
}

uint32_t WordsOf(Type scalar) {
  return scalar.is_bool() || (scalar.is_number() && scalar.width() < 64) ? 1 : 2;
}

// Compilers declare all of gl_PerVertex, whatever the shader writes. `position` is that of the
// member's index in an access chain.
bool MayWriteMember(Inst variable, uint32_t position, uint32_t member) {
  if (variable.operand(at::OpVariable::kInitializer)) return true;
  for (Use use : variable.uses()) {
    const Inst user = use.user();
    if (user.IsDebugInfo()) continue;
    const Inst index = user.operand(position);
    if (!user.IsAccessChain() || !index.Is(Op::OpConstant) || index.ConstantBits() == member) {
      return true;
    }
  }
  return false;
}

class PortMaker {
 public:
  PortMaker(const ShaderInterface& interface, uint64_t seed, const InputStyle& style,
            TestCase& test_case)
      : interface_(interface),
        style_(style),
        case_(test_case),
        stage_(test_case.shaders[0].stage),
        work_{.instances = style.is_single ? 1 : Instances(), .seed = seed} {}

  absl::Status Run() && {
    for (uint32_t i = at::OpEntryPoint::kName; i < interface_.entry_point.word_count(); ++i) {
      const Inst variable = interface_.entry_point.operand(i);
      if (variable.type().storage_class() == StorageClass::Input && IsArrayed(variable, stage_)) {
        work_.input_vertices =
            std::max(work_.input_vertices, ContentsOf(variable).component_count());
      }
      if (variable.type().storage_class() == StorageClass::Output) {
        MORPH_RETURN_IF_ERROR(AddBuiltInOutputs(variable));
      }
    }
    for (const Slot& slot : interface_.inputs) MORPH_RETURN_IF_ERROR(AddLocation(slot, true));
    for (const Slot& slot : interface_.outputs) MORPH_RETURN_IF_ERROR(AddLocation(slot, false));
    MORPH_RETURN_IF_ERROR(AddPayloads());
    MORPH_RETURN_IF_ERROR(AddEvents());
    case_.work = std::move(work_);
    return absl::OkStatus();
  }

 private:
  uint32_t Instances() const {
    constexpr uint32_t kMostGeometryInvocations = 128;
    switch (stage_) {
      // The vertex index often picks a corner of one triangle.
      case ExecutionModel::Vertex:
        return interface_.UsesBuiltIn(spv::BuiltIn::VertexIndex) ? 3 : 12;
      case ExecutionModel::Geometry:
        return 4 * std::clamp(interface_.Mode(spv::ExecutionMode::Invocations).value_or(0), 1U,
                              kMostGeometryInvocations);
      case ExecutionModel::TaskEXT:
      case ExecutionModel::MeshEXT:
        return 2;
      default:
        return 8;
    }
  }

  // Of an output that its variable has for so many vertices or primitives.
  uint32_t OutputRows(uint32_t declared) const {
    return stage_ == ExecutionModel::Geometry
               ? interface_.Mode(spv::ExecutionMode::OutputVertices).value_or(0)
               : declared;
  }

  // Its bytes are 0. Null if there is such a port already, or it would be empty.
  absl::StatusOr<Resource*> Add(Port port, std::string name, std::optional<Format> format) {
    if (FindPort(work_, port.kind, port.number) || port.rows == 0 || port.columns == 0) {
      return nullptr;
    }
    Resource resource = {std::move(name), {}, format};
    const uint64_t scalars = std::min(uint64_t{port.rows} * port.columns, kMostBytesOfPorts);
    const uint64_t size = scalars * work_.instances * ColumnSize(resource);
    bytes_ += size;
    if (bytes_ > kMostBytesOfPorts) {
      return absl::UnimplementedError(
          absl::StrCat("inputs and outputs of more than ", kMostBytesOfPorts >> 20, " MiB"));
    }
    resource.bytes.resize(size);
    port.resource = case_.resources.size();
    work_.ports.push_back(port);
    return &case_.resources.emplace_back(std::move(resource));
  }

  // It starts as a number that a shader is unlikely to give, so that a lost store shows.
  absl::Status AddOutput(const Port& port, std::string name, const Format& format) {
    MORPH_ASSIGN_OR_RETURN(Resource* const resource, Add(port, std::move(name), format));
    const uint64_t background = BitsOf(format, format.kind == Format::Kind::kFloat ? -77.25 : 77);
    for (size_t i = 0; resource != nullptr && i < resource->bytes.size(); i += format.size()) {
      StoreComponent(format, background, resource->bytes, i);
    }
    return absl::OkStatus();
  }

  TameValues ValuesFor(Kind kind, uint32_t number) const {
    // No descriptor's key is this long.
    return {work_.seed,
            {0, 0, static_cast<uint32_t>(kind), number},
            TameValues::Purpose::kData,
            style_};
  }

  absl::Status AddLocation(const Slot& slot, bool is_input) {
    const std::optional<Format> format = FormatOf(slot.type.scalar());
    if (!format) return absl::UnimplementedError("an input or output that is not a number");
    const bool is_patch = IsDecoratedWithin(slot.variable, spv::Decoration::Patch);
    const bool takes_two = format->component_bits == 64 && slot.type.component_count() > 2;
    for (uint32_t location = slot.location; location - slot.location <= takes_two; ++location) {
      Port port = {.number = location, .rows = slot.rows, .columns = kComponentsOfLocation};
      if (!is_input) {
        port.kind = is_patch ? Kind::kPatchOutput : Kind::kOutput;
        port.rows = OutputRows(slot.rows);
        MORPH_RETURN_IF_ERROR(AddOutput(port, VariableName(slot.variable), *format));
        continue;
      }
      port.kind = is_patch ? Kind::kPatchInput : Kind::kInput;
      MORPH_ASSIGN_OR_RETURN(Resource* const input, Add(port, VariableName(slot.variable), format));
      TameValues values = ValuesFor(port.kind, location);
      for (size_t i = 0; input != nullptr && i < input->bytes.size(); i += format->size()) {
        StoreComponent(*format, values.Next(*format), input->bytes, i);
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddBuiltInOutputs(Inst variable) {
    const bool is_arrayed = IsArrayed(variable, stage_);
    const Type type = is_arrayed ? ContentsOf(variable).component(0) : ContentsOf(variable);
    const uint32_t rows = OutputRows(is_arrayed ? ContentsOf(variable).component_count() : 1);
    const auto add = [&](uint32_t built_in, Type part) {
      std::vector<Type> scalars;
      Flatten(part, scalars);
      if (scalars.empty()) return absl::OkStatus();
      return AddOutput(
          {Kind::kBuiltInOutput, built_in, 0, rows, static_cast<uint32_t>(scalars.size())},
          BuiltInToString(static_cast<spv::BuiltIn>(built_in)),
          FormatOf(scalars[0]).value_or(ScalarFormat(Format::Kind::kUint, 32)));
    };
    if (const auto built_in = FindDecoration(variable, spv::Decoration::BuiltIn)) {
      return add(*built_in, type);
    }
    for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
      const auto built_in = FindDecoration(type, spv::Decoration::BuiltIn, i);
      if (built_in && MayWriteMember(variable, at::OpAccessChain::kIndexes + is_arrayed, i)) {
        MORPH_RETURN_IF_ERROR(add(*built_in, type.component(i)));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddPayloads() {
    for (Inst variable : interface_.module->globals()) {
      const StorageClass storage = variable.type().storage_class();
      if (!variable.IsVariable() || !IsPayload(storage) || !interface_.Uses(variable)) continue;
      std::vector<Type> scalars;
      Flatten(ContentsOf(variable), scalars);
      if (scalars.size() > kMostScalarsOfPayload) {
        return absl::UnimplementedError(
            absl::StrCat("a payload of more than ", kMostScalarsOfPayload, " scalars"));
      }
      uint32_t words = 0;
      for (Type scalar : scalars) words += WordsOf(scalar);
      longest_payload_ = std::max(longest_payload_, words);
      // These are seen only in calls.
      if (storage == StorageClass::RayPayloadKHR || storage == StorageClass::CallableDataKHR ||
          stage_ == ExecutionModel::IntersectionKHR) {
        continue;
      }
      const Port port = {Kind::kPayload, static_cast<uint32_t>(storage), 0, 1, words};
      const bool has_only_floats = std::ranges::all_of(
          scalars, [](Type scalar) { return scalar.is_float() && scalar.width() == 32; });
      MORPH_ASSIGN_OR_RETURN(
          Resource* const payload,
          Add(port, VariableName(variable),
              has_only_floats ? std::optional(ScalarFormat(Format::Kind::kFloat, 32))
                              : std::nullopt));
      if (payload == nullptr) continue;
      Bytes& bytes = payload->bytes;
      FillPayload(scalars, ValuesFor(port.kind, port.number), bytes);
      // The workgroups of a mesh shader come from one launch, which has one payload.
      const size_t size = words * sizeof(uint32_t);
      for (size_t i = size; stage_ == ExecutionModel::MeshEXT && i < bytes.size(); ++i) {
        bytes[i] = bytes[i - size];
      }
    }
    return absl::OkStatus();
  }

  static void FillPayload(const std::vector<Type>& scalars, TameValues values, Bytes& bytes) {
    for (size_t offset = 0; offset < bytes.size();) {
      for (Type scalar : scalars) {
        if (const std::optional<Format> format = FormatOf(scalar)) {
          StoreComponent(*format, values.Next(*format), bytes, offset);
        } else if (scalar.is_bool()) {
          bytes[offset] = values.Below(2);
        }
        offset += sizeof(uint32_t) * WordsOf(scalar);
      }
    }
  }

  absl::Status AddEvents() {
    if (stage_ == ExecutionModel::Vertex || stage_ == ExecutionModel::TessellationControl ||
        stage_ == ExecutionModel::TessellationEvaluation) {
      return absl::OkStatus();
    }
    const bool has_workgroups =
        stage_ == ExecutionModel::TaskEXT || stage_ == ExecutionModel::MeshEXT;
    MORPH_RETURN_IF_ERROR(
        Add({.kind = Kind::kCounts, .columns = has_workgroups ? 3U : 1U}, "count", {}).status());
    if (has_workgroups) return absl::OkStatus();
    if (stage_ == ExecutionModel::Geometry) {
      return Add({.kind = Kind::kStrips, .rows = OutputRows(0)}, "strip", {}).status();
    }
    return Add({Kind::kCalls, 0, 0, kCallsRecorded, kPayloadOfCall + longest_payload_}, "call", {})
        .status();
  }

  const ShaderInterface& interface_;
  const InputStyle& style_;
  TestCase& case_;
  ExecutionModel stage_;
  LoneStage work_;
  uint64_t bytes_ = 0;
  // In words.
  uint32_t longest_payload_ = 0;
};

}  // namespace

absl::Status AddLoneStage(const ShaderInterface& interface, uint64_t seed, const InputStyle& style,
                          TestCase& test_case) {
  return PortMaker(interface, seed, style, test_case).Run();
}

}  // namespace morph
