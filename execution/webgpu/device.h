#ifndef EXECUTION_WEBGPU_DEVICE_H_
#define EXECUTION_WEBGPU_DEVICE_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "execution/webgpu/api.h"

namespace morph::webgpu {

// A WebGPU device on lavapipe. The library aborts when it panics, so use one only in a child
// process, where it lasts to the end.
class Device {
 public:
  // `library` is what dlopen takes.
  static absl::StatusOr<std::unique_ptr<Device>> Open(const std::string& library);

  const std::string& version() const { return version_; }
  // Makes a pipeline of the module's only entry point. It gives the first error, if there is one.
  std::string Compile(absl::Span<const uint32_t> words);

 private:
  Device() = default;

  absl::Status Load(const std::string& library);
  absl::StatusOr<Handle> FindLavapipe() const;
  absl::Status RequestDevice(Handle adapter);

  Functions wgpu_ = {};
  std::string version_;
  Handle device_ = nullptr;
  std::string error_;
};

}  // namespace morph::webgpu

#endif  // EXECUTION_WEBGPU_DEVICE_H_
