#include "execution/vulkan/driver_process.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"
#include "execution/vulkan/channel.h"
#include "execution/vulkan/manifests.h"
#include "execution/vulkan/server.h"

namespace morph::vulkan {
namespace {

constexpr char kChildMark[] = "SPIRV_MORPH_IS_DRIVER_PROCESS";
// No driver is likely to exit with it.
constexpr int kExitOutOfMemory = 86;

[[gnu::constructor]] void BecomeServerIfChild() {
  if (std::getenv(kChildMark) == nullptr) return;
  PrintStackOnCrash();
  // The allocation may well be ours, so this must not look like the driver's crash.
  std::set_new_handler([] { _exit(kExitOutOfMemory); });
  ServeDriver(STDIN_FILENO);
  _exit(0);
}

absl::StatusOr<std::map<std::string, std::string>> VariablesFor(const proto::DriverChoice& choice) {
  std::map<std::string, std::string> variables = {
      {kChildMark, "1"},
      // Say why a driver does not load.
      {"VK_LOADER_DEBUG", "error"},
      // Overlays and the like would share the blame for a crash.
      {"VK_LOADER_LAYERS_DISABLE", "~implicit~"},
      // A cached shader skips the compiler under test. Mesa has a cache on disk, whose switch was
      // renamed, and one in memory.
      {"MESA_SHADER_CACHE_DISABLE", "true"},
      {"MESA_GLSL_CACHE_DISABLE", "true"},
      {"VK_ENABLE_PIPELINE_CACHE", "false"},
      // NVIDIA's.
      {"__GL_SHADER_DISK_CACHE", "0"},
      // AMDVLK's.
      {"AMD_VK_USE_PIPELINE_CACHE", "0"},
  };
  std::filesystem::path manifest = choice.icd_file();
  if (choice.is_swiftshader()) {
    MORPH_ASSIGN_OR_RETURN(manifest, FindSwiftShader());
  }
  if (!manifest.empty()) {
    // The loader passes over a file that it cannot read.
    MORPH_RETURN_IF_ERROR(ReadFile(manifest).status());
    variables["VK_DRIVER_FILES"] = std::filesystem::absolute(manifest);
  } else if (const std::filesystem::path lavapipe = LavapipeBesideTheLoader(); exists(lavapipe)) {
    variables[choice.device_name().empty() ? "VK_DRIVER_FILES" : "VK_ADD_DRIVER_FILES"] = lavapipe;
  }
  return variables;
}

}  // namespace

absl::StatusOr<Answer> DriverProcess::Start(const proto::DriverChoice& choice) {
  Stop();
  MORPH_ASSIGN_OR_RETURN(auto variables, VariablesFor(choice));
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return absl::ErrnoToStatus(errno, "cannot start a process for the driver");
  }
  socket_ = ends[0];
  absl::StatusOr<std::unique_ptr<Child>> child =
      Child::Start({{kThisProgram}, std::move(variables), {}, ends[1]});
  close(ends[1]);
  MORPH_ASSIGN_OR_RETURN(child_, std::move(child));
  return Ask(choice.SerializeAsString(), kStartLimits);
}

void DriverProcess::Stop() {
  child_.reset();
  if (socket_ >= 0) close(std::exchange(socket_, -1));
}

absl::StatusOr<Answer> DriverProcess::Ask(std::string_view request, const Limits& limits) {
  if (child_ == nullptr) return absl::UnavailableError("the driver's process was not started");
  absl::Cleanup stop = [&] { Stop(); };
  child_->ClearOutput();
  std::optional<Ending> ending;
  absl::Status status = Send(socket_, request, limits.time);
  if (status.ok()) ending = child_->AwaitReadable(socket_, limits);
  if (status.ok() && !ending) {
    absl::StatusOr<std::string> answer = Receive(socket_, limits.time);
    if (answer.ok()) {
      std::move(stop).Cancel();
      return Answer{*std::move(answer), Printed()};
    }
    status = answer.status();
  }
  if (absl::IsDataLoss(status)) return absl::AbortedError("the driver corrupted its process");
  if (!ending) ending = child_->Stop();
  if (ending->kind == Ending::Kind::kExited && ending->code == kExitOutOfMemory) {
    return absl::DeadlineExceededError("the driver's process ran out of memory");
  }
  if (absl::IsDeadlineExceeded(status)) ending->kind = Ending::Kind::kTimedOut;
  const std::string message = absl::StrCat("the driver ", Describe(*ending, limits));
  if (ending->kind == Ending::Kind::kExited || ending->kind == Ending::Kind::kSignalled) {
    return absl::AbortedError(message + Printed());
  }
  return absl::DeadlineExceededError(message);
}

std::string DriverProcess::Printed() const {
  const std::string text = child_->Output();
  return text.empty() ? text : "\n" + text;
}

}  // namespace morph::vulkan
