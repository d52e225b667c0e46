#include "execution/process/fork_server.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"

namespace morph {
namespace {

constexpr size_t kLongestRequest = 100'000;
// No argument has it.
constexpr std::string_view kSeparator("\0", 1);

}  // namespace

void ForkServer::ServeIfMarked(const char* mark, Main main) {
  if (std::getenv(mark) == nullptr) return;
  PrintStackOnCrash();
  std::string request(kLongestRequest, '\0');
  for (ssize_t size = 0; (size = recv(STDIN_FILENO, request.data(), request.size(), 0)) > 0;) {
    const pid_t pid = fork();
    if (pid == 0) _exit(main(absl::StrSplit(std::string_view(request.data(), size), kSeparator)));
    int status = 0;
    if (pid < 0 || waitpid(pid, &status, 0) < 0) break;
    send(STDIN_FILENO, &status, sizeof(status), MSG_NOSIGNAL);
  }
  _exit(0);
}

absl::Status ForkServer::Start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
    return absl::ErrnoToStatus(errno, "cannot start a process");
  }
  socket_ = ends[0];
  const absl::Cleanup close_servers_end = [&] { close(ends[1]); };
  // Otherwise every fork would look the same symbols up again.
  MORPH_ASSIGN_OR_RETURN(
      server_, Child::Start({{kThisProgram}, {{mark_, "1"}, {"LD_BIND_NOW", "1"}}, {}, ends[1]}));
  return absl::OkStatus();
}

void ForkServer::Stop() {
  server_.reset();
  if (socket_ >= 0) close(std::exchange(socket_, -1));
}

absl::StatusOr<Finished> ForkServer::Ask(const std::string& request, const Limits& limits) {
  absl::Cleanup stop = [&] { Stop(); };
  if (server_ == nullptr) MORPH_RETURN_IF_ERROR(Start());
  server_->ClearOutput();
  send(socket_, request.data(), request.size(), MSG_NOSIGNAL);
  const std::optional<Ending> ending = server_->AwaitReadable(socket_, limits);
  if (ending && ending->kind != Ending::Kind::kExited && ending->kind != Ending::Kind::kSignalled) {
    return Finished{*ending, server_->Output()};
  }
  int status = 0;
  if (ending || recv(socket_, &status, sizeof(status), 0) != sizeof(status)) {
    return absl::InternalError(
        absl::StrCat("a helper process ", Describe(ending ? *ending : server_->Stop(), limits)));
  }
  std::move(stop).Cancel();
  return Finished{EndingOf(status), server_->Output()};
}

absl::StatusOr<Finished> ForkServer::Run(const std::vector<std::string>& arguments,
                                         const Limits& limits) {
  const std::string request = absl::StrJoin(arguments, kSeparator);
  if (request.empty() || request.size() > kLongestRequest) {
    return absl::InvalidArgumentError(
        absl::StrCat("the arguments must take 1 to ", kLongestRequest, " bytes"));
  }
  const absl::StatusOr<Finished> finished = Ask(request, limits);
  // Something else may have killed the server since the last run.
  return finished.ok() ? finished : Ask(request, limits);
}

}  // namespace morph
