// naga, as wgpu-native has it: from SPIR-V to its own IR, and back to SPIR-V.
//
// The library has no call that gives that SPIR-V. So a child process makes a pipeline on lavapipe,
// which is told to write out each module that it gets. Nothing runs there, so no fault of lavapipe
// can pass for naga's.

#ifndef EXECUTION_WEBGPU_NAGA_H_
#define EXECUTION_WEBGPU_NAGA_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "execution/process/child.h"
#include "execution/process/scratch_folder.h"

namespace morph::webgpu {

struct Translation {
  enum class Kind {
    kDone,
    // naga or WebGPU says that it lacks something, or we do.
    kUnsupported,
    kRejected,
    // A panic is one too.
    kCrashed,
    // Or it used too much memory.
    kTimedOut,
  };

  Kind kind = Kind::kDone;
  // Unless it is done: why not, in a line, and whatever else was said.
  std::string cause = {};
  std::string details = {};
  // With the input's bindings, and every specialization constant at its default.
  std::vector<uint32_t> module = {};
};

// Use one for each thread.
class Naga {
 public:
  // With no path, the library is sought in the active conda environment, and then among the
  // system's. If it or lavapipe is missing, the error names the package.
  static absl::StatusOr<std::unique_ptr<Naga>> Create(const std::filesystem::path& library = {});
  Naga(const Naga&) = delete;
  ~Naga() { Stop(); }

  const std::string& version() const { return version_; }
  // Takes a module with one entry point, a compute shader. An error says nothing of naga.
  absl::StatusOr<Translation> Translate(absl::Span<const uint32_t> words, const Limits& limits);

 private:
  struct Answer {
    // Set if the process ended instead.
    std::optional<Ending> ending = {};
    // What it said, or else what it printed.
    std::string text;
  };

  Naga() = default;

  absl::Status Start();
  void Stop();
  Answer Ask(std::string_view request, const Limits& limits);
  // What lavapipe has written since the last call. Empty if there is nothing.
  absl::StatusOr<std::vector<uint32_t>> TakeModule() const;

  std::string library_;
  std::string version_;
  std::unique_ptr<ScratchFolder> input_folder_, output_folder_;
  // Null after a crash, until the next module.
  std::unique_ptr<Child> child_;
  int socket_ = -1;
};

}  // namespace morph::webgpu

#endif  // EXECUTION_WEBGPU_NAGA_H_
