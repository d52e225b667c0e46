// The little of wgpu-native's C interface that we call. It is declared here so that building needs
// nothing of the library. The layouts are those of version 27, and other versions have others.

#ifndef EXECUTION_WEBGPU_API_H_
#define EXECUTION_WEBGPU_API_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace morph::webgpu {

inline constexpr uint32_t kMajorVersion = 27;

// An instance, an adapter, a device, a shader or a pipeline.
using Handle = void*;

struct Text {
  std::string_view view() const { return {data, data == nullptr ? 0 : size}; }

  const char* data = nullptr;
  size_t size = 0;
};

// The start of a structure that extends another.
struct Link {
  const Link* next = nullptr;
  uint32_t type = 0;
};

struct InstanceOptions {
  static constexpr uint64_t kOnlyVulkan = 1;
  static constexpr uint64_t kKeepNames = 1;

  Link link = {.type = 0x30006};
  uint64_t backends = kOnlyVulkan;
  uint64_t flags = kKeepNames;
  // For other back ends, and for memory budgets.
  std::array<uint64_t, 7> unused = {};
};

struct InstanceRequest {
  const InstanceOptions* options;
  std::array<uint64_t, 3> unused = {};
};

struct AdapterInfo {
  void* next = nullptr;
  Text vendor, architecture, device, description;
  std::array<uint32_t, 4> unused = {};
};

// They are only passed on, from an adapter to its device.
struct DeviceLimits {
  void* next = nullptr;
  std::array<uint64_t, 18> values = {};
};

struct DeviceRequest {
  const Link* next = nullptr;
  Text label = {};
  size_t feature_count = 0;
  const uint32_t* features = nullptr;
  const DeviceLimits* limits = nullptr;
  // The queue's label, and what to call if the device is lost.
  std::array<uint64_t, 8> unused = {};
  const Link* next_of_handler = nullptr;
  void (*on_error)(const Handle* device, uint32_t type, Text message, void* first,
                   void* second) = nullptr;
  void* first = nullptr;
  void* second = nullptr;
};

struct DeviceReceiver {
  static constexpr uint32_t kAtAnyTime = 3;

  const Link* next = nullptr;
  uint32_t mode = kAtAnyTime;
  void (*receive)(uint32_t status, Handle device, Text message, void* first,
                  void* second) = nullptr;
  void* first = nullptr;
  void* second = nullptr;
};

struct SpirvSource {
  Link link = {.type = 1};
  uint32_t word_count = 0;
  const uint32_t* words = nullptr;
};

struct ShaderRequest {
  const SpirvSource* source;
  Text label = {};
};

struct ComputePipelineRequest {
  const Link* next = nullptr;
  Text label = {};
  // With none, it is worked out from the shader.
  Handle layout = nullptr;
  const Link* next_of_stage = nullptr;
  Handle shader = nullptr;
  // With the greatest size and no text, it is the shader's only one.
  Text entry_point = {.size = SIZE_MAX};
  size_t constant_count = 0;
  const void* constants = nullptr;
};

// Each is named as in the library, without "wgpu".
struct Functions {
  uint32_t (*GetVersion)();
  Handle (*CreateInstance)(const InstanceRequest*);
  size_t (*InstanceEnumerateAdapters)(Handle instance, const void* options, Handle* adapters);
  uint32_t (*AdapterGetInfo)(Handle adapter, AdapterInfo*);
  uint32_t (*AdapterGetLimits)(Handle adapter, DeviceLimits*);
  uint64_t (*AdapterRequestDevice)(Handle adapter, const DeviceRequest*, DeviceReceiver);
  Handle (*DeviceCreateShaderModule)(Handle device, const ShaderRequest*);
  Handle (*DeviceCreateComputePipeline)(Handle device, const ComputePipelineRequest*);
  void (*ShaderModuleRelease)(Handle shader);
  void (*ComputePipelineRelease)(Handle pipeline);
};

}  // namespace morph::webgpu

#endif  // EXECUTION_WEBGPU_API_H_
