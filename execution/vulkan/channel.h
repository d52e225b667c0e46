// Whole messages over a stream socket or a pipe. An error is DeadlineExceeded, DataLoss, or
// Unavailable if the other end has gone.

#ifndef EXECUTION_VULKAN_CHANNEL_H_
#define EXECUTION_VULKAN_CHANNEL_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace morph::vulkan {

// `patience` is how long the other end of a socket may stay silent.
absl::Status Send(int socket, std::string_view message,
                  absl::Duration patience = absl::InfiniteDuration());
absl::StatusOr<std::string> Receive(int socket, absl::Duration patience = absl::InfiniteDuration());

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_CHANNEL_H_
