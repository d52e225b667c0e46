// Reads what wgpu-native says when it fails.

#ifndef EXECUTION_WEBGPU_MESSAGES_H_
#define EXECUTION_WEBGPU_MESSAGES_H_

#include <string>
#include <string_view>

namespace morph::webgpu {

// The place and the message of the first panic in what a process printed. Empty if there is none.
std::string PanicIn(std::string_view printed);

// An error is a chain of causes, one to a line. This gives the last.
std::string RootCauseIn(std::string_view error);

// Whether the error says that naga or WebGPU lacks something, and not that the module is wrong.
bool StatesALimitation(std::string_view error);

}  // namespace morph::webgpu

#endif  // EXECUTION_WEBGPU_MESSAGES_H_
