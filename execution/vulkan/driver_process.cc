#include "execution/vulkan/driver_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "execution/vulkan/channel.h"
#include "execution/vulkan/server.h"

namespace morph::vulkan {
namespace {

constexpr char kChildMark[] = "SPIRV_MORPH_IS_DRIVER_PROCESS";
constexpr off_t kOutputBytesKept = 2000;

[[gnu::constructor]] void BecomeServerIfChild() {
  if (std::getenv(kChildMark) == nullptr) return;
  // A campaign may crash a driver thousands of times.
  const rlimit no_core_files = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  // A hung driver must not outlive the parent.
  std::thread([] {
    pollfd parent = {STDIN_FILENO, POLLRDHUP};
    while (poll(&parent, 1, -1) <= 0) continue;
    _exit(0);
  }).detach();
  ServeDriver(STDIN_FILENO);
  _exit(0);
}

absl::Status StartFailure(int error) {
  return absl::ErrnoToStatus(error, "cannot start a process for the driver");
}

// Gives an error number, or 0.
int Spawn(std::map<std::string, std::string> variables, int socket, int log, pid_t& pid) {
  variables[kChildMark] = "1";
  for (char** entry = environ; *entry != nullptr; ++entry) {
    variables.insert(
        std::pair<std::string, std::string>(absl::StrSplit(*entry, absl::MaxSplits('=', 1))));
  }
  std::vector<std::string> entries;
  std::vector<char*> environment;
  entries.reserve(variables.size());
  environment.reserve(variables.size() + 1);
  for (const auto& [name, value] : variables) {
    environment.push_back(entries.emplace_back(absl::StrCat(name, "=", value)).data());
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // In a group of its own, so that the user's Ctrl-C is not taken for a crash.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string name = "spirv-morph-driver";
  char* const arguments[] = {name.data(), nullptr};
  const int error =
      posix_spawn(&pid, "/proc/self/exe", &actions, &attributes, arguments, environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

absl::StatusOr<std::unique_ptr<DriverProcess>> DriverProcess::Start(
    std::map<std::string, std::string> variables) {
  std::unique_ptr<DriverProcess> process(new DriverProcess());
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return StartFailure(errno);
  process->socket_ = ends[0];
  const absl::Cleanup close_childs_end = [&] { close(ends[1]); };
  process->log_ = memfd_create("driver output", MFD_CLOEXEC);
  if (process->log_ < 0 || fcntl(process->log_, F_SETFL, O_APPEND) != 0) return StartFailure(errno);
  pid_t pid = 0;
  if (const int error = Spawn(std::move(variables), ends[1], process->log_, pid)) {
    return StartFailure(error);
  }
  process->pid_ = pid;
  return process;
}

DriverProcess::~DriverProcess() {
  Stop();
  for (int descriptor : {socket_, log_}) {
    if (descriptor >= 0) close(descriptor);
  }
}

int DriverProcess::Stop() {
  int status = 0;
  if (pid_ == 0) return status;
  // A child that is already dying keeps its own status.
  kill(pid_, SIGKILL);
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = 0;
  return status;
}

absl::StatusOr<std::string> DriverProcess::Ask(std::string_view request, absl::Duration patience) {
  [[maybe_unused]] const int ignored = ftruncate(log_, 0);
  const absl::Status sent = Send(socket_, request, patience);
  absl::StatusOr<std::string> answer = sent.ok() ? Receive(socket_, patience) : sent;
  if (answer.ok()) return answer;
  const int status = Stop();
  if (absl::IsDeadlineExceeded(answer.status())) {
    return absl::DeadlineExceededError(
        absl::StrCat("the driver did not finish in ", absl::FormatDuration(patience)));
  }
  return absl::AbortedError(
      WIFSIGNALED(status)
          ? absl::StrCat("the driver died of signal ", WTERMSIG(status), " (",
                         strsignal(WTERMSIG(status)), ")", Output())
          : absl::StrCat("the driver exited with code ", WEXITSTATUS(status), Output()));
}

std::string DriverProcess::Output() const {
  const off_t start = std::max<off_t>(lseek(log_, 0, SEEK_END) - kOutputBytesKept, 0);
  std::string text(kOutputBytesKept, '\0');
  text.resize(std::max<ssize_t>(pread(log_, text.data(), text.size(), start), 0));
  absl::StripAsciiWhitespace(&text);
  return text.empty() ? text : "\n" + text;
}

}  // namespace morph::vulkan
