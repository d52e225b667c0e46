#include "execution/vulkan/driver_process.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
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
#include "core/io/status_macros.h"
#include "execution/process/signals.h"
#include "execution/vulkan/channel.h"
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

}  // namespace

absl::StatusOr<std::unique_ptr<DriverProcess>> DriverProcess::Start(
    std::map<std::string, std::string> variables) {
  std::unique_ptr<DriverProcess> process(new DriverProcess());
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return absl::ErrnoToStatus(errno, "cannot start a process for the driver");
  }
  process->socket_ = ends[0];
  const absl::Cleanup close_childs_end = [&] { close(ends[1]); };
  variables[kChildMark] = "1";
  MORPH_ASSIGN_OR_RETURN(process->child_,
                         Child::Start({{kThisProgram}, std::move(variables), {}, ends[1]}));
  return process;
}

DriverProcess::~DriverProcess() {
  if (socket_ >= 0) close(socket_);
}

absl::StatusOr<std::string> DriverProcess::Ask(std::string_view request, const Limits& limits) {
  child_->ClearOutput();
  std::optional<Ending> ending;
  absl::Status status = Send(socket_, request, limits.time);
  if (status.ok()) ending = child_->AwaitReadable(socket_, limits);
  if (status.ok() && !ending) {
    absl::StatusOr<std::string> answer = Receive(socket_, limits.time);
    if (answer.ok()) return answer;
    status = answer.status();
  }
  if (!ending) ending = child_->Stop();
  if (ending->kind == Ending::Kind::kExited && ending->code == kExitOutOfMemory) {
    return absl::DeadlineExceededError("the driver's process ran out of memory");
  }
  if (absl::IsDeadlineExceeded(status)) ending->kind = Ending::Kind::kTimedOut;
  const std::string message = absl::StrCat("the driver ", Describe(*ending, limits));
  if (ending->kind == Ending::Kind::kExited || ending->kind == Ending::Kind::kSignalled) {
    return absl::AbortedError(message + Output());
  }
  return absl::DeadlineExceededError(message);
}

std::string DriverProcess::Output() const {
  const std::string text = child_->Output();
  return text.empty() ? text : "\n" + text;
}

}  // namespace morph::vulkan
