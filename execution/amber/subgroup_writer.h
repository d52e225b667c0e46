#ifndef EXECUTION_AMBER_SUBGROUP_WRITER_H_
#define EXECUTION_AMBER_SUBGROUP_WRITER_H_

#include <string>
#include <string_view>
#include <vector>

#include "execution/test_case.h"

namespace morph::amber {

// The SUBGROUP block for the shader of this name. Empty if the control asks for nothing.
std::string SubgroupBlock(const SubgroupControl& control, std::string_view shader_name);

// The lines without which Amber refuses the SUBGROUP blocks of these shaders.
std::string SubgroupRequirements(const std::vector<Shader>& shaders);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_SUBGROUP_WRITER_H_
