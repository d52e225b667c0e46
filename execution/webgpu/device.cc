#include "execution/webgpu/device.h"

#include <dlfcn.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"

namespace morph::webgpu {
namespace {

absl::Status NoLibrary(std::string_view cause) {
  return absl::NotFoundError(
      absl::StrCat(cause, "; install conda-forge's package wgpu-native=", kMajorVersion,
                   ", and give --target=naga:PREFIX/lib/libwgpu_native.so"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Device>> Device::Open(const std::string& library) {
  std::unique_ptr<Device> device(new Device());
  MORPH_RETURN_IF_ERROR(device->Load(library));
  MORPH_ASSIGN_OR_RETURN(Handle adapter, device->FindLavapipe());
  MORPH_RETURN_IF_ERROR(device->RequestDevice(adapter));
  return device;
}

absl::Status Device::Load(const std::string& library) {
  void* const loaded = dlopen(library.c_str(), RTLD_NOW);
  if (loaded == nullptr) return NoLibrary(dlerror());
  std::string missing;
  const auto find = [&]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(loaded, name));
    if (function == nullptr && missing.empty()) missing = name;
  };
  find(wgpu_.GetVersion, "wgpuGetVersion");
  find(wgpu_.CreateInstance, "wgpuCreateInstance");
  find(wgpu_.InstanceEnumerateAdapters, "wgpuInstanceEnumerateAdapters");
  find(wgpu_.AdapterGetInfo, "wgpuAdapterGetInfo");
  find(wgpu_.AdapterGetLimits, "wgpuAdapterGetLimits");
  find(wgpu_.AdapterRequestDevice, "wgpuAdapterRequestDevice");
  find(wgpu_.DeviceCreateShaderModule, "wgpuDeviceCreateShaderModule");
  find(wgpu_.DeviceCreateComputePipeline, "wgpuDeviceCreateComputePipeline");
  find(wgpu_.ShaderModuleRelease, "wgpuShaderModuleRelease");
  find(wgpu_.ComputePipelineRelease, "wgpuComputePipelineRelease");
  if (!missing.empty()) return NoLibrary(absl::StrCat(library, " has no ", missing));

  const uint32_t version = wgpu_.GetVersion();
  version_ = absl::StrCat("wgpu-native ", version >> 24, ".", version >> 16 & 0xFF, ".",
                          version >> 8 & 0xFF, ".", version & 0xFF);
  if (version >> 24 != kMajorVersion) return NoLibrary(absl::StrCat(library, " is ", version_));
  return absl::OkStatus();
}

absl::StatusOr<Handle> Device::FindLavapipe() const {
  const InstanceOptions options;
  const InstanceRequest request = {&options};
  Handle instance = wgpu_.CreateInstance(&request);
  std::vector<Handle> adapters(wgpu_.InstanceEnumerateAdapters(instance, nullptr, nullptr));
  if (!adapters.empty()) wgpu_.InstanceEnumerateAdapters(instance, nullptr, adapters.data());
  for (Handle adapter : adapters) {
    AdapterInfo info;
    wgpu_.AdapterGetInfo(adapter, &info);
    if (info.device.view().starts_with("llvmpipe")) return adapter;
  }
  return absl::NotFoundError(
      "it needs the lavapipe driver; install conda-forge's package mesa-lavapipe, or Debian's "
      "mesa-vulkan-drivers");
}

absl::Status Device::RequestDevice(Handle adapter) {
  DeviceLimits limits;
  wgpu_.AdapterGetLimits(adapter, &limits);
  const DeviceRequest request = {.limits = &limits,
                                 .on_error =
                                     [](const Handle*, uint32_t, Text message, void* self, void*) {
                                       std::string& error = static_cast<Device*>(self)->error_;
                                       if (error.empty()) error = message.view();
                                     },
                                 .first = this};
  // This library answers before it returns.
  wgpu_.AdapterRequestDevice(adapter, &request,
                             {.receive =
                                  [](uint32_t, Handle device, Text message, void* self, void*) {
                                    static_cast<Device*>(self)->device_ = device;
                                    static_cast<Device*>(self)->error_ = message.view();
                                  },
                              .first = this});
  if (device_ != nullptr) return absl::OkStatus();
  return absl::InternalError("WebGPU gives no device on lavapipe: " + error_);
}

std::string Device::Compile(absl::Span<const uint32_t> words) {
  error_.clear();
  const SpirvSource source = {.word_count = static_cast<uint32_t>(words.size()),
                              .words = words.data()};
  const ShaderRequest shader_request = {&source};
  Handle shader = wgpu_.DeviceCreateShaderModule(device_, &shader_request);
  if (error_.empty()) {
    const ComputePipelineRequest request = {.shader = shader};
    wgpu_.ComputePipelineRelease(wgpu_.DeviceCreateComputePipeline(device_, &request));
  }
  wgpu_.ShaderModuleRelease(shader);
  return error_;
}

}  // namespace morph::webgpu
