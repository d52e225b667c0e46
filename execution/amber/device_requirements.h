#ifndef EXECUTION_AMBER_DEVICE_REQUIREMENTS_H_
#define EXECUTION_AMBER_DEVICE_REQUIREMENTS_H_

#include <string>
#include <vector>

#include "execution/shader_interface.h"

namespace morph::amber {

// The DEVICE_EXTENSION and DEVICE_FEATURE lines for these shaders. Amber enables nothing else.
std::string DeviceRequirements(const std::vector<ShaderInterface>& interfaces);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_DEVICE_REQUIREMENTS_H_
