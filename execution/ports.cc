#include "execution/ports.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <variant>

#include "absl/strings/str_cat.h"
#include "core/engine/random.h"
#include "core/ir/module.h"
#include "execution/format.h"

namespace morph {

using spv::ExecutionModel;
using spv::StorageClass;

bool RunsAlone(ExecutionModel stage) { return !NameOfInstance(stage).empty(); }

bool IsPayload(StorageClass storage) {
  return storage == StorageClass::RayPayloadKHR || storage == StorageClass::IncomingRayPayloadKHR ||
         storage == StorageClass::CallableDataKHR ||
         storage == StorageClass::IncomingCallableDataKHR ||
         storage == StorageClass::HitAttributeKHR ||
         storage == StorageClass::TaskPayloadWorkgroupEXT;
}

const Port* FindPort(const LoneStage& stage, Port::Kind kind, uint32_t number) {
  const auto found = std::ranges::find_if(
      stage.ports, [&](const Port& port) { return port.kind == kind && port.number == number; });
  return found == stage.ports.end() ? nullptr : &*found;
}

const Port* PortOf(const TestCase& test_case, uint32_t resource) {
  const LoneStage* stage = std::get_if<LoneStage>(&test_case.work);
  if (stage == nullptr) return nullptr;
  const auto found = std::ranges::find(stage->ports, resource, &Port::resource);
  return found == stage->ports.end() ? nullptr : &*found;
}

uint64_t GeneratedBelow(const LoneStage& stage, std::initializer_list<uint32_t> key,
                        uint32_t bound) {
  Random random(stage.seed);
  for (uint32_t part : key) random = Random(random.Bits() + part);
  return random.Below(bound);
}

uint64_t GeneratedFloat(const LoneStage& stage, std::initializer_list<uint32_t> key,
                        uint32_t width) {
  // Odd multiples of 1/128, as in generated buffers. Only some seeds give negative ones.
  const double least = stage.seed % 2 == 0 ? 0 : -1;
  const auto steps = static_cast<double>(GeneratedBelow(stage, key, 64));
  return BitsOf(ScalarFormat(Format::Kind::kFloat, width),
                least + (1 - least) * (steps + 0.5) / 64);
}

uint32_t ColumnSize(const Resource& resource) {
  return resource.format ? resource.format->size() : sizeof(uint32_t);
}

bool IsWritable(const Port& port, ExecutionModel stage) {
  if (port.kind == Port::Kind::kPayload) {
    return stage != ExecutionModel::MeshEXT &&
           static_cast<StorageClass>(port.number) != StorageClass::HitAttributeKHR;
  }
  return port.kind != Port::Kind::kInput && port.kind != Port::Kind::kPatchInput &&
         port.kind != Port::Kind::kShaderRecord;
}

std::string RoleOf(const Port& port) {
  switch (port.kind) {
    case Port::Kind::kInput:
      return absl::StrCat("input location ", port.number);
    case Port::Kind::kPatchInput:
      return absl::StrCat("patch input location ", port.number);
    case Port::Kind::kOutput:
      return absl::StrCat("output location ", port.number);
    case Port::Kind::kPatchOutput:
      return absl::StrCat("patch output location ", port.number);
    case Port::Kind::kBuiltInOutput:
      return absl::StrCat("output ", BuiltInToString(static_cast<spv::BuiltIn>(port.number)));
    case Port::Kind::kPayload:
      return StorageClassToString(static_cast<StorageClass>(port.number));
    case Port::Kind::kShaderRecord:
      return "the shader record";
    case Port::Kind::kCounts:
      return "how much is emitted or called";
    case Port::Kind::kStrips:
      return "the strip of each vertex";
    case Port::Kind::kCalls:
      return "calls out of the shader";
  }
  return "an unknown port";
}

std::string_view NameOfInstance(ExecutionModel stage) {
  switch (stage) {
    case ExecutionModel::Vertex:
    case ExecutionModel::TessellationEvaluation:
      return "vertex";
    case ExecutionModel::TessellationControl:
      return "patch";
    case ExecutionModel::TaskEXT:
    case ExecutionModel::MeshEXT:
      return "workgroup";
    case ExecutionModel::Geometry:
    case ExecutionModel::RayGenerationKHR:
    case ExecutionModel::CallableKHR:
      return "invocation";
    case ExecutionModel::IntersectionKHR:
    case ExecutionModel::AnyHitKHR:
    case ExecutionModel::ClosestHitKHR:
    case ExecutionModel::MissKHR:
      return "ray";
    default:
      return "";
  }
}

absl::Status CheckPorts(const TestCase& test_case, const LoneStage& stage) {
  constexpr uint32_t kMostInstances = 1 << 12;
  if (test_case.shaders.size() != 1 || !RunsAlone(test_case.shaders[0].stage)) {
    return absl::InvalidArgumentError(
        "a lone stage takes one vertex, tessellation, geometry, task, mesh or ray-tracing shader");
  }
  if (stage.instances > kMostInstances) {
    return absl::UnimplementedError(absl::StrCat("more than ", kMostInstances, " instances"));
  }
  std::set<uint32_t> taken;
  for (const Port& port : stage.ports) {
    if (port.resource >= test_case.resources.size() || !taken.insert(port.resource).second) {
      return absl::InvalidArgumentError(absl::StrCat(RoleOf(port), " has no resource of its own"));
    }
    if (port.kind == Port::Kind::kShaderRecord) continue;
    const Resource& resource = test_case.resources[port.resource];
    const uint32_t size = ColumnSize(resource);
    const uint64_t scalars = uint64_t{port.rows} * port.columns;
    if ((resource.format && resource.format->components != 1) || size == 0 || scalars == 0 ||
        resource.bytes.size() % size != 0 ||
        resource.bytes.size() / size / scalars < stage.instances) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", resource.name, "' is not a table for ", stage.instances, " instances"));
    }
  }
  return absl::OkStatus();
}

}  // namespace morph
