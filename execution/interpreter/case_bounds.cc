#include "execution/interpreter/case_bounds.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/device_addresses.h"
#include "execution/format.h"
#include "execution/interpreter/halt.h"
#include "execution/mip_levels.h"
#include "execution/ports.h"

namespace morph::interpreter {
namespace {

using spv::ExecutionModel;

constexpr uint32_t kMaxPictureSide = 1 << 14;

void Require(const absl::Status& status) {
  if (absl::IsUnimplemented(status)) Unsupported(absl::StrCat("room for ", status.message()));
  if (!status.ok()) BadCase(status.message());
}

void CheckShaders(const TestCase& test_case) {
  if (std::holds_alternative<BarePipeline>(test_case.work)) {
    BadCase("only a driver takes a bare pipeline");
  }
  if (const auto* stage = std::get_if<LoneStage>(&test_case.work)) {
    return Require(CheckPorts(test_case, *stage));
  }
  std::vector<ExecutionModel> stages;
  for (const Shader& shader : test_case.shaders) {
    if (shader.stage != ExecutionModel::GLCompute && shader.stage != ExecutionModel::Vertex &&
        shader.stage != ExecutionModel::Fragment) {
      Unsupported(absl::StrCat(spv::ExecutionModelToString(shader.stage), " shaders"));
    }
    stages.push_back(shader.stage);
  }
  std::sort(stages.begin(), stages.end());
  if (std::holds_alternative<Dispatch>(test_case.work)) {
    if (stages != std::vector{ExecutionModel::GLCompute}) {
      BadCase("a dispatch takes one compute shader");
    }
  } else if (stages != std::vector{ExecutionModel::Vertex, ExecutionModel::Fragment}) {
    BadCase("a draw takes one vertex shader and one fragment shader");
  }
}

void CheckFormat(const Format& format) {
  const uint32_t bits = format.component_bits;
  const bool has_known_bits = bits == 16 || (bits == 8 && format.kind != Format::Kind::kFloat) ||
                              ((bits == 32 || bits == 64) && !IsNormalised(format));
  if (!has_known_bits || format.components < (format.is_bgra ? 3 : 1) || format.components > 4 ||
      (!IsPlain(format) && ParseFormat(NameOf(format)) != format)) {
    Unsupported(
        absl::StrCat("this format of ", format.components, " components of ", bits, " bits"));
  }
}

void CheckResource(const Resource& resource) {
  if (resource.bytes.size() > std::numeric_limits<int32_t>::max()) {
    Unsupported("resources of 2 GiB");
  }
  if (!resource.format) return;
  CheckFormat(*resource.format);
  const uint64_t texels = resource.bytes.size() / resource.format->size();
  if (resource.depth == 0 || uint64_t{resource.width} * resource.height > texels / resource.depth) {
    BadCase(absl::StrCat(resource.name, " does not hold ", resource.width, " by ", resource.height,
                         " by ", resource.depth, " texels"));
  }
  if (resource.levels != 1 && (resource.levels == 0 || resource.levels > MostLevels(resource) ||
                               TexelsBefore(resource, resource.levels) > texels)) {
    BadCase(absl::StrCat(resource.name, " does not hold ", resource.levels, " mip levels"));
  }
  if (resource.samples == 0) BadCase(absl::StrCat(resource.name, " has no samples"));
}

const Resource& ResourceAt(const TestCase& test_case, uint32_t index, const std::string& user) {
  if (index >= test_case.resources.size()) {
    BadCase(absl::StrCat(user, " names resource ", index, ", which the case lacks"));
  }
  return test_case.resources[index];
}

void CheckDescriptor(const TestCase& test_case, const Descriptor& descriptor) {
  using Kind = Descriptor::Kind;
  if (descriptor.kind == Kind::kSampler) return;
  const std::string name = absl::StrCat("set ", descriptor.set, ", binding ", descriptor.binding);
  const Resource& resource = ResourceAt(test_case, descriptor.resource, name);
  if (uint64_t{descriptor.offset} + descriptor.range > resource.bytes.size()) {
    BadCase(absl::StrCat(name, " runs past the end of ", resource.name));
  }
  if (descriptor.kind == Kind::kUniformBuffer || descriptor.kind == Kind::kStorageBuffer) return;
  if (!resource.format) BadCase(absl::StrCat(name, " needs a format for ", resource.name));
  if (descriptor.kind != Kind::kUniformTexelBuffer &&
      descriptor.kind != Kind::kStorageTexelBuffer &&
      (resource.width == 0 || resource.height == 0 || descriptor.offset != 0)) {
    BadCase(absl::StrCat(name, " needs the whole of an image that is not empty"));
  }
}

void CheckDraw(const TestCase& test_case, const Draw& draw) {
  if (std::max(draw.width, draw.height) > kMaxPictureSide) {
    Unsupported(absl::StrCat("pictures of more than ", kMaxPictureSide, " pixels a side"));
  }
  for (const Draw::Attribute& attribute : draw.attributes) {
    const std::string name = absl::StrCat("the vertex data at location ", attribute.location);
    const Resource& resource = ResourceAt(test_case, attribute.resource, name);
    CheckFormat(attribute.format);
    if (!IsPlain(attribute.format)) Unsupported("vertex data of " + NameOf(attribute.format));
    const uint64_t end = uint64_t{draw.first_vertex} + draw.vertex_count;
    if (end > std::numeric_limits<uint32_t>::max() ||
        (draw.vertex_count > 0 &&
         (end - 1) * attribute.stride + attribute.offset + attribute.format.size() >
             resource.bytes.size())) {
      BadCase(absl::StrCat(name, " is too short for ", end, " vertices"));
    }
  }
  const auto check_attachment = [&](uint32_t index, const std::string& name) {
    const Resource& resource = ResourceAt(test_case, index, name);
    if (!resource.format || resource.width < draw.width || resource.height < draw.height) {
      BadCase(absl::StrCat(name, " is not an image of ", draw.width, " by ", draw.height));
    }
  };
  for (const Draw::ColorAttachment& attachment : draw.attachments) {
    check_attachment(attachment.resource,
                     absl::StrCat("the attachment at location ", attachment.location));
  }
  if (!draw.depth.attachment) return;
  check_attachment(*draw.depth.attachment, "the depth attachment");
  if (!test_case.resources[*draw.depth.attachment].format->is_depth) {
    BadCase("the depth attachment has no depth format");
  }
}

}  // namespace

void CheckBounds(const TestCase& test_case) {
  CheckShaders(test_case);
  Require(CheckDeviceAddresses(test_case));
  for (const Resource& resource : test_case.resources) CheckResource(resource);
  for (const Descriptor& descriptor : test_case.descriptors) CheckDescriptor(test_case, descriptor);
  if (const Draw* draw = std::get_if<Draw>(&test_case.work)) CheckDraw(test_case, *draw);
}

}  // namespace morph::interpreter
