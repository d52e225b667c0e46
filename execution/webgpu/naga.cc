#include "execution/webgpu/naga.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "core/ir/module.h"
#include "execution/process/signals.h"
#include "execution/vulkan/manifests.h"
#include "execution/webgpu/bindings.h"
#include "execution/webgpu/device.h"
#include "execution/webgpu/messages.h"

namespace morph::webgpu {
namespace {

namespace fs = std::filesystem;
using Kind = Translation::Kind;

constexpr char kChildMark[] = "SPIRV_MORPH_IS_WEBGPU_PROCESS";
constexpr Limits kStartLimits = {.time = absl::Minutes(2)};

// Every message is one packet. The first request names the library, and each later one a module's
// file. An answer starts with one of these.
constexpr char kWentWell = '+';
constexpr char kFailed = '-';
constexpr size_t kLongestMessage = 16'000;

void Send(int socket, std::string_view message) {
  message = message.substr(0, kLongestMessage);
  send(socket, message.data(), message.size(), MSG_NOSIGNAL);
}

// Empty if the other end has gone.
std::string Receive(int socket) {
  std::string message(kLongestMessage, '\0');
  message.resize(std::max<ssize_t>(0, recv(socket, message.data(), message.size(), 0)));
  return message;
}

void Serve(int socket) {
  const absl::StatusOr<std::unique_ptr<Device>> device = Device::Open(Receive(socket));
  if (!device.ok()) return Send(socket, kFailed + std::string(device.status().message()));
  Send(socket, kWentWell + (*device)->version());
  for (std::string path; !(path = Receive(socket)).empty();) {
    const std::string error = (*device)->Compile(ReadOwnModuleFile(path).value());
    Send(socket, (error.empty() ? kWentWell : kFailed) + error);
  }
}

[[gnu::constructor]] void BecomeWebGpuIfChild() {
  if (std::getenv(kChildMark) == nullptr) return;
  PrintStackOnCrash();
  Serve(STDIN_FILENO);
  _exit(0);
}

std::map<std::string, std::string> VariablesFor(const fs::path& output_folder) {
  std::map<std::string, std::string> variables = {
      {kChildMark, "1"},
      {"MESA_SPIRV_DUMP_PATH", output_folder},
      {"MESA_SHADER_CACHE_DISABLE", "true"},
      // Nothing runs, so lavapipe needs no threads.
      {"LP_NUM_THREADS", "0"},
      {"VK_LOADER_DRIVERS_SELECT", "*lvp*"},
      {"VK_LOADER_LAYERS_DISABLE", "~all~"},
      {"RUST_BACKTRACE", "0"},
  };
  const fs::path bundled = vulkan::LavapipeBesideTheLoader();
  if (std::error_code error; fs::exists(bundled, error)) variables["VK_DRIVER_FILES"] = bundled;
  return variables;
}

std::string UsualLibrary() {
  constexpr char kName[] = "libwgpu_native.so";
  const char* const prefix = std::getenv("CONDA_PREFIX");
  if (prefix == nullptr) return kName;
  const fs::path installed = fs::path(prefix) / "lib" / kName;
  std::error_code error;
  return fs::exists(installed, error) ? installed.string() : kName;
}

bool IsOneComputeShader(absl::Span<const uint32_t> words) {
  const absl::StatusOr<Module> module = Module::Parse(words);
  return module.ok() && module->EntryPoints().size() == 1 &&
         module->EntryPoints()[0].word(at::OpEntryPoint::kExecutionModel) ==
             static_cast<uint32_t>(spv::ExecutionModel::GLCompute);
}

bool HasDied(const Ending& ending) {
  return ending.kind == Ending::Kind::kExited || ending.kind == Ending::Kind::kSignalled;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Naga>> Naga::Create(const fs::path& library) {
  std::unique_ptr<Naga> naga(new Naga());
  naga->library_ = library.empty() ? UsualLibrary() : fs::absolute(library).string();
  MORPH_ASSIGN_OR_RETURN(naga->input_folder_, ScratchFolder::Create());
  MORPH_ASSIGN_OR_RETURN(naga->output_folder_, ScratchFolder::Create());
  MORPH_RETURN_IF_ERROR(naga->Start());
  return naga;
}

absl::Status Naga::Start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
    return absl::ErrnoToStatus(errno, "cannot start a process for naga");
  }
  socket_ = ends[0];
  absl::StatusOr<std::unique_ptr<Child>> child =
      Child::Start({{kThisProgram}, VariablesFor(output_folder_->path()), {}, ends[1]});
  close(ends[1]);
  if (!child.ok()) {
    Stop();
    return child.status();
  }
  child_ = *std::move(child);
  const Answer answer = Ask(library_, kStartLimits);
  if (answer.ending) {
    const std::string message = absl::StrCat(
        "as it started, WebGPU ", Describe(*answer.ending, kStartLimits), "\n", answer.text);
    return WasInterrupted() ? absl::CancelledError(message) : absl::InternalError(message);
  }
  if (answer.text[0] == kFailed) {
    Stop();
    return absl::InvalidArgumentError(answer.text.substr(1));
  }
  version_ = answer.text.substr(1);
  // A device compiles some shaders of its own.
  return TakeModule().status();
}

void Naga::Stop() {
  child_.reset();
  if (socket_ >= 0) close(std::exchange(socket_, -1));
}

Naga::Answer Naga::Ask(std::string_view request, const Limits& limits) {
  child_->ClearOutput();
  Send(socket_, request);
  Answer answer = {.ending = child_->AwaitReadable(socket_, limits)};
  if (!answer.ending) answer.text = Receive(socket_);
  if (!answer.text.empty()) return answer;
  if (!answer.ending) answer.ending = child_->Stop();
  answer.text = child_->Output();
  Stop();
  return answer;
}

absl::StatusOr<std::vector<uint32_t>> Naga::TakeModule() const {
  std::vector<uint32_t> words;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(output_folder_->path(), error)) {
    MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file.path()));
    words.resize(bytes.size() / sizeof(uint32_t));
    if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
    if (!fs::remove(file.path(), error)) break;
  }
  if (error) return FileError(output_folder_->path(), error.message());
  // A full disk would have cut it short.
  if (!words.empty())
    MORPH_RETURN_IF_ERROR(WriteFiles({{input_folder_->path() / "in.spv", ModuleBytes(words)}}));
  return words;
}

absl::StatusOr<Translation> Naga::Translate(absl::Span<const uint32_t> words,
                                            const Limits& limits) {
  if (!IsOneComputeShader(words)) {
    return Translation{Kind::kUnsupported, "a module that is not one compute shader"};
  }
  if (child_ == nullptr) MORPH_RETURN_IF_ERROR(Start());
  const fs::path input = input_folder_->path() / "in.spv";
  MORPH_RETURN_IF_ERROR(WriteFiles({{input, ModuleBytes(WithBindingsInNames(words))}}));
  const Answer answer = Ask(input.string(), limits);
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> emitted, TakeModule());

  // Once lavapipe has the module, naga has done its part.
  if (!emitted.empty()) {
    if (answer.ending && !HasDied(*answer.ending)) {
      return Translation{Kind::kUnsupported, "lavapipe " + Describe(*answer.ending, limits)};
    }
    // It may have left the device unfit for more.
    if (!answer.ending && answer.text[0] == kFailed) Stop();
    absl::StatusOr<std::vector<uint32_t>> module = WithBindingsFromNames(emitted);
    if (!module.ok())
      return Translation{Kind::kUnsupported, std::string(module.status().message())};
    return Translation{.module = *std::move(module)};
  }
  if (answer.ending) {
    const std::string panic = PanicIn(answer.text);
    if (!panic.empty()) return Translation{Kind::kCrashed, "panicked", panic};
    return Translation{HasDied(*answer.ending) ? Kind::kCrashed : Kind::kTimedOut,
                       Describe(*answer.ending, limits), answer.text};
  }
  if (answer.text[0] == kWentWell) {
    return absl::FailedPreconditionError(
        "this lavapipe does not heed MESA_SPIRV_DUMP_PATH, so naga's output cannot be had; use "
        "conda-forge's package mesa-lavapipe");
  }
  const std::string error = answer.text.substr(1);
  return Translation{StatesALimitation(error) ? Kind::kUnsupported : Kind::kRejected,
                     RootCauseIn(error), error};
}

}  // namespace morph::webgpu
