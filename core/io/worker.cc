#include "core/io/worker.h"

#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"

namespace morph {
namespace {

// A message is its size and then its bytes.
bool Send(int socket, const std::string& message) {
  const uint64_t size = message.size();
  const std::string bytes =
      std::string(reinterpret_cast<const char*>(&size), sizeof size) + message;
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(send(socket, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (count <= 0) return false;
    rest.remove_prefix(count);
  }
  return true;
}

bool ReceiveBytes(int socket, char* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(socket, bytes + done, size - done));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

std::optional<std::string> Receive(int socket) {
  uint64_t size = 0;
  if (!ReceiveBytes(socket, reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  if (!ReceiveBytes(socket, message.data(), size)) return std::nullopt;
  return message;
}

}  // namespace

absl::StatusOr<std::string> Worker::Call(const std::string& request) {
  if (pid_ == 0) MORPH_RETURN_IF_ERROR(Start());
  if (Send(socket_, request)) {
    if (std::optional<std::string> reply = Receive(socket_)) return *std::move(reply);
  }
  const int status = Stop();
  if (!WIFSIGNALED(status)) {
    return absl::AbortedError(absl::StrCat("exited with ", WEXITSTATUS(status)));
  }
  return absl::AbortedError(WTERMSIG(status) == SIGPROF
                                ? absl::StrCat("took more than ", cpu_seconds_, " s")
                                : absl::StrCat("crashed (", strsignal(WTERMSIG(status)), ")"));
}

absl::Status Worker::Start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return absl::ErrnoToStatus(errno, "cannot start");
  }
  const pid_t pid = fork();
  const int error = errno;
  close(ends[pid == 0 ? 0 : 1]);
  if (pid == 0) Serve(ends[1]);
  if (pid < 0) {
    close(ends[0]);
    return absl::ErrnoToStatus(error, "cannot start");
  }
  pid_ = pid;
  socket_ = ends[0];
  return absl::OkStatus();
}

void Worker::Serve(int socket) const {
  while (const std::optional<std::string> request = Receive(socket)) {
    const itimerval limit = {.it_value = {.tv_sec = cpu_seconds_}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    if (!Send(socket, function_(*request))) break;
  }
  _exit(0);
}

int Worker::Stop() {
  if (pid_ == 0) return 0;
  // Unlike close, this reaches the fork even if a later fork has inherited our end.
  shutdown(socket_, SHUT_RDWR);
  close(socket_);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  pid_ = 0;
  return status;
}

}  // namespace morph
