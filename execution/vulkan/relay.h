// A driver behind a command prefix, such as ssh:
//
//   executor ── prefix ── PROGRAM --serve-driver ── the driver's process
//
// The program in the middle is the relay. It sets the driver's variables, keeps it to its limits,
// and reports how it ended. It loads no driver itself, so silence from it is never a driver's
// fault.

#ifndef EXECUTION_VULKAN_RELAY_H_
#define EXECUTION_VULKAN_RELAY_H_

#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "execution/vulkan/driver_host.h"

namespace morph::vulkan {

// `prefix` is a line for the shell. This program's path and --serve-driver are added to it, unless
// it has that flag already. The host's errors are Unavailable if the connection fails.
absl::StatusOr<std::unique_ptr<DriverHost>> HostBehind(std::string_view prefix,
                                                       const std::filesystem::path& directory);

// Of the sources that both sides must share.
const char* SourcesChecksum();

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_RELAY_H_
