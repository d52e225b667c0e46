#include "execution/vulkan/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/io/status_macros.h"

namespace morph::vulkan {
namespace {

// `move` sends or receives from an offset on, without blocking.
template <typename Move>
absl::Status MoveAll(int socket, int16_t event, size_t size, absl::Duration patience, Move move) {
  // A steady clock, so that neither a new date nor a suspended machine looks like a hang.
  auto last_progress = std::chrono::steady_clock::now();
  for (size_t done = 0; done < size;) {
    if (const ssize_t count = move(done); count > 0) {
      done += count;
      last_progress = std::chrono::steady_clock::now();
      continue;
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      return absl::UnavailableError("the other process has gone");
    }
    const absl::Duration left =
        patience - absl::FromChrono(std::chrono::steady_clock::now() - last_progress);
    if (left <= absl::ZeroDuration()) return absl::DeadlineExceededError("no answer in time");
    pollfd waiting = {socket, event};
    poll(&waiting, 1,
         static_cast<int>(std::clamp<int64_t>(absl::ToInt64Milliseconds(left), 1, INT_MAX)));
  }
  return absl::OkStatus();
}

absl::Status SendBytes(int socket, const void* data, size_t size, absl::Duration patience) {
  return MoveAll(socket, POLLOUT, size, patience, [&](size_t done) {
    return send(socket, static_cast<const char*>(data) + done, size - done,
                MSG_DONTWAIT | MSG_NOSIGNAL);
  });
}

absl::Status ReceiveBytes(int socket, void* data, size_t size, absl::Duration patience) {
  return MoveAll(socket, POLLIN, size, patience, [&](size_t done) {
    return recv(socket, static_cast<char*>(data) + done, size - done, MSG_DONTWAIT);
  });
}

}  // namespace

absl::Status Send(int socket, std::string_view message, absl::Duration patience) {
  const uint32_t size = message.size();
  MORPH_RETURN_IF_ERROR(SendBytes(socket, &size, sizeof(size), patience));
  return SendBytes(socket, message.data(), message.size(), patience);
}

absl::StatusOr<std::string> Receive(int socket, absl::Duration patience) {
  uint32_t size = 0;
  MORPH_RETURN_IF_ERROR(ReceiveBytes(socket, &size, sizeof(size), patience));
  std::string message(size, '\0');
  MORPH_RETURN_IF_ERROR(ReceiveBytes(socket, message.data(), size, patience));
  return message;
}

}  // namespace morph::vulkan
