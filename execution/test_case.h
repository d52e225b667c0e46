// One dispatch, draw or lone stage, with everything that it reads. It is plain data, which every
// executor takes.

#ifndef EXECUTION_TEST_CASE_H_
#define EXECUTION_TEST_CASE_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "spirv/unified1/spirv.hpp11"

namespace morph {

using Bytes = std::vector<uint8_t>;

// What a pipeline asks of a shader's subgroups, as Vulkan's subgroup size control has it.
struct SubgroupControl {
  // The least and the most are the device's.
  enum class Required { kNone, kNumber, kLeast, kMost };

  bool is_full = false;
  bool has_varying_size = false;
  Required required = Required::kNone;
  // With kNumber.
  uint32_t size = 0;

  bool operator==(const SubgroupControl&) const = default;
};

struct Shader {
  spv::ExecutionModel stage = spv::ExecutionModel::GLCompute;
  std::vector<uint32_t> words;
  std::string entry_point = "main";
  // By SpecId. A value has its constant's size, and a bool takes four bytes.
  std::map<uint32_t, Bytes> specialization;
  SubgroupControl subgroups = {};
};

// The layout of a texel or a vertex attribute.
struct Format {
  enum class Kind { kUnorm, kSnorm, kUint, kSint, kFloat };
  // A packed texel is stored as one unsigned component, whose bit fields are its channels.
  enum class Packing {
    kNone,
    kB10G11R11Ufloat,
    kA2B10G10R10Unorm,
    kA2B10G10R10Snorm,
    kA2B10G10R10Uint,
    kA2B10G10R10Sint,
    kA2R10G10B10Unorm,
    kA2R10G10B10Snorm,
    kA2R10G10B10Uint,
    kA2R10G10B10Sint,
    kR5G6B5Unorm,
    kB5G6R5Unorm,
    kA1R5G5B5Unorm,
    kX8D24Unorm,
    // Only its depths are held, as those of kX8D24Unorm are.
    kD24UnormS8Uint,
  };

  Kind kind = Kind::kUnorm;
  uint32_t components = 4;
  uint32_t component_bits = 8;
  bool is_bgra = false;
  bool is_srgb = false;
  bool is_depth = false;
  Packing packing = Packing::kNone;

  uint32_t size() const { return components * component_bits / 8; }
  bool operator==(const Format&) const = default;
};

// A buffer, or an image whose rows are packed from the top. An image has the shape that its shaders
// declare, and a 1D one has a height of 1.
struct Resource {
  std::string name;
  Bytes bytes;
  // Set for images and texel buffers.
  std::optional<Format> format;
  uint32_t width = 0;
  uint32_t height = 0;
  // The slices of a 3D image, the layers of an array, or six faces for each cube, one after
  // another.
  uint32_t depth = 1;
  // Unless it is 0, a PhysicalStorageBuffer pointer of this value points to the buffer's start.
  uint64_t device_address = 0;
  // Mip levels follow one another, from the largest. Each holds `depth` slices, though a 3D image
  // uses half as many as in the level before.
  uint32_t levels = 1;
  // If shaders declare it multisampled, each layer takes this many of its slices.
  uint32_t samples = 4;
  // Where its bytes hold a device address, or null. Only there does a driver get an address of its
  // own, and only there is the case's put back afterwards.
  std::set<uint32_t> address_offsets = {};
};

// A device address is this times a number from 1 to kMostDeviceBuffers.
inline constexpr uint64_t kDeviceAddressStep = uint64_t{1} << 32;
inline constexpr uint32_t kMostDeviceBuffers = 1024;

// As in Vulkan, the bits stand for less, equal and greater.
enum class CompareOp {
  kNever,
  kLess,
  kEqual,
  kLessOrEqual,
  kGreater,
  kNotEqual,
  kGreaterOrEqual,
  kAlways,
};

// It takes the nearest mip level.
struct Sampler {
  enum class Filter { kNearest, kLinear };
  enum class Address { kRepeat, kMirroredRepeat, kClampToEdge, kClampToBorder };
  // In Vulkan's order.
  enum class Border {
    kFloatTransparentBlack,
    kIntTransparentBlack,
    kFloatOpaqueBlack,
    kIntOpaqueBlack,
    kFloatOpaqueWhite,
    kIntOpaqueWhite,
  };
  static constexpr float kNoMaxLod = 1000;

  Filter filter = Filter::kNearest;
  Address address_u = Address::kRepeat;
  Address address_v = Address::kRepeat;
  bool normalized_coordinates = true;
  Address address_w = Address::kRepeat;
  Border border = Border::kFloatTransparentBlack;
  // Between an instruction's reference and a depth.
  std::optional<CompareOp> compare = {};
  float min_lod = 0;
  float max_lod = kNoMaxLod;
};

struct Descriptor {
  enum class Kind {
    kUniformBuffer,
    kStorageBuffer,
    kUniformTexelBuffer,
    kStorageTexelBuffer,
    kSampledImage,
    kStorageImage,
    kCombinedImageSampler,
    kSampler,
  };

  Kind kind = Kind::kStorageBuffer;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t array_element = 0;
  // An index into TestCase::resources. A sampler has none.
  uint32_t resource = 0;
  // The part of a buffer that is bound. A range of 0 runs to its end.
  uint32_t offset = 0;
  uint32_t range = 0;
  Sampler sampler;
};

constexpr bool IsImage(Descriptor::Kind kind) {
  return kind == Descriptor::Kind::kSampledImage || kind == Descriptor::Kind::kStorageImage ||
         kind == Descriptor::Kind::kCombinedImageSampler;
}

struct Dispatch {
  std::array<uint32_t, 3> workgroups = {1, 1, 1};
};

// What a draw does with the depths of its fragments.
struct DepthState {
  // What becomes of a depth outside the viewport's range. The last two take Vulkan's
  // depthClampZeroOne, and the last also VK_EXT_depth_range_unrestricted.
  enum class Excess { kUndefined, kClampedToUnit, kKeptInFloats };

  // An index into TestCase::resources. Without one there is no test.
  std::optional<uint32_t> attachment = {};
  bool is_tested = false;
  CompareOp compare = CompareOp::kAlways;
  // Only if it is tested.
  bool is_written = false;
  // To the viewport's range, and triangles are then not clipped by depth.
  bool is_clamped = false;
  Excess excess = Excess::kUndefined;
  // The viewport's range.
  float min_depth = 0;
  float max_depth = 1;
  float bias_constant = 0;
  float bias_slope = 0;
  float bias_clamp = 0;

  bool operator==(const DepthState&) const = default;
};

// Triangles, with no culling or blending.
struct Draw {
  enum class Topology { kTriangleList, kTriangleStrip, kTriangleFan };
  struct Attribute {
    uint32_t location = 0;
    uint32_t resource = 0;
    Format format;
    uint32_t offset = 0;
    uint32_t stride = 0;
  };
  // Its resource's bytes are the picture before the draw.
  struct ColorAttachment {
    uint32_t location = 0;
    uint32_t resource = 0;
  };

  std::vector<Attribute> attributes;
  std::vector<ColorAttachment> attachments;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t first_vertex = 0;
  uint32_t vertex_count = 0;
  Topology topology = Topology::kTriangleList;
  DepthState depth = {};
};

// A shader of any stage but compute and fragment, with no pipeline around it. For a driver, a
// Harness makes a BarePipeline of it.
struct LoneStage {
  // A resource that stands for something outside the shader. It holds a table: for each instance
  // there are `rows` rows of `columns` scalars, or of words if the resource has no format.
  struct Port {
    enum class Kind {
      // These four are by location, with a row for each vertex or primitive.
      kInput,
      kPatchInput,
      kOutput,
      kPatchOutput,
      kBuiltInOutput,
      // By storage class: an incoming payload, a task payload or hit attributes.
      kPayload,
      // One buffer, which all instances share.
      kShaderRecord,
      // The vertices and primitives, the workgroups or the calls that an instance makes.
      kCounts,
      // For each vertex that a geometry shader emits, the number of its strip.
      kStrips,
      // A row for each call out of a ray-tracing shader.
      kCalls,
    };

    Kind kind = Kind::kInput;
    // The location, built-in or storage class.
    uint32_t number = 0;
    uint32_t resource = 0;
    uint32_t rows = 1;
    uint32_t columns = 1;
  };

  // How many vertices, patches, geometry invocations, workgroups or rays there are.
  uint32_t instances = 1;
  // The vertices of each patch or primitive that comes in.
  uint32_t input_vertices = 1;
  // It decides the built-in inputs that are not indices, and the answers to calls.
  uint64_t seed = 0;
  std::vector<Port> ports;
};

// A pipeline of any stages, which draws no picture. Only a driver takes one.
struct BarePipeline {
  // Otherwise it is only compiled, and the case needs no resources.
  bool is_run = false;
  // Of vertices, or of the workgroups of a task or mesh shader.
  uint32_t count = 0;
  // The vertices of each patch or primitive, adjacent ones included.
  uint32_t primitive_size = 3;
  std::vector<Draw::Attribute> attributes = {};
};

struct TestCase {
  // In the order of the pipeline.
  std::vector<Shader> shaders;
  std::vector<Resource> resources;
  std::vector<Descriptor> descriptors;
  Bytes push_constants;
  std::variant<Dispatch, Draw, LoneStage, BarePipeline> work;
  // As Resource::address_offsets.
  std::set<uint32_t> push_constant_address_offsets = {};
};

}  // namespace morph

#endif  // EXECUTION_TEST_CASE_H_
