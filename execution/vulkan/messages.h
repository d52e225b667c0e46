// What the executor and its driver process say to each other. Both are the same program, so plain
// structures travel as their bytes.

#ifndef EXECUTION_VULKAN_MESSAGES_H_
#define EXECUTION_VULKAN_MESSAGES_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/semantics/freedoms.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::vulkan {

// The answer to the first request, which is the name of the device that is wanted.
struct Greeting {
  // Empty if there is a device.
  std::string error;
  std::string device_name;
  std::string driver;
  bool is_vulkan_1_4 = false;
  bool has_scalar_block_layout = false;
  Freedoms freedoms;
};

// The answer to each later request, which is a TestCase.
struct Reply {
  Outcome::Kind kind = Outcome::Kind::kFinished;
  std::string message;
  std::vector<Bytes> resources;
};

// For Greeting, TestCase and Reply.
template <typename Message>
std::string Pack(const Message& message);

// Nothing if the bytes are damaged, as they may be by a driver that corrupts its heap.
template <typename Message>
std::optional<Message> Unpack(std::string_view bytes);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_MESSAGES_H_
