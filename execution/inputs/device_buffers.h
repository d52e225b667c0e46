// Puts a generated buffer behind each device address in a case, and behind each in those.

#ifndef EXECUTION_INPUTS_DEVICE_BUFFERS_H_
#define EXECUTION_INPUTS_DEVICE_BUFFERS_H_

#include <cstdint>

#include "execution/inputs/style.h"
#include "execution/inputs/tame_values.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph {

struct DeviceBufferOptions {
  uint64_t seed;
  TameValues::Purpose purpose;
  const InputStyle& style;
  // Of runtime arrays, in the case's buffers as well.
  uint32_t runtime_length;
};

// No two addresses are the same. Some stay null: the fourth link of a list, and those of the later
// elements of arrays once there are too many buffers.
void AddDeviceBuffers(const ShaderInterface& interface, const DeviceBufferOptions& options,
                      TestCase& test_case);

}  // namespace morph

#endif  // EXECUTION_INPUTS_DEVICE_BUFFERS_H_
