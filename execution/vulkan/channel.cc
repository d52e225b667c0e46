#include "execution/vulkan/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/crc/crc32c.h"
#include "core/io/status_macros.h"

namespace morph::vulkan {
namespace {

// A connection may add text of its own, or change bytes.
struct Header {
  uint32_t size;
  uint32_t inverted_size;
  absl::crc32c_t checksum;
};

absl::Status Damaged() { return absl::DataLossError("a message was damaged on its way"); }

// `move` sends or receives from an offset on.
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
    const char* rest = static_cast<const char*>(data) + done;
    const ssize_t count = send(socket, rest, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
    return count < 0 && errno == ENOTSOCK ? write(socket, rest, size - done) : count;
  });
}

absl::Status ReceiveBytes(int socket, void* data, size_t size, absl::Duration patience) {
  return MoveAll(socket, POLLIN, size, patience, [&](size_t done) {
    char* rest = static_cast<char*>(data) + done;
    const ssize_t count = recv(socket, rest, size - done, MSG_DONTWAIT);
    return count < 0 && errno == ENOTSOCK ? read(socket, rest, size - done) : count;
  });
}

}  // namespace

absl::Status Send(int socket, std::string_view message, absl::Duration patience) {
  const uint32_t size = message.size();
  const Header header = {size, ~size, absl::ComputeCrc32c(message)};
  MORPH_RETURN_IF_ERROR(SendBytes(socket, &header, sizeof(header), patience));
  return SendBytes(socket, message.data(), message.size(), patience);
}

absl::StatusOr<std::string> Receive(int socket, absl::Duration patience) {
  Header header = {};
  MORPH_RETURN_IF_ERROR(ReceiveBytes(socket, &header, sizeof(header), patience));
  if (header.size != ~header.inverted_size) return Damaged();
  std::string message(header.size, '\0');
  MORPH_RETURN_IF_ERROR(ReceiveBytes(socket, message.data(), message.size(), patience));
  if (absl::ComputeCrc32c(message) != header.checksum) return Damaged();
  return message;
}

}  // namespace morph::vulkan
