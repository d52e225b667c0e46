#ifndef CORE_IR_VALIDATOR_H_
#define CORE_IR_VALIDATOR_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "spirv-tools/libspirv.h"

namespace morph {

// What "valid" means: an environment, and spirv-val's options.
struct Target {
  spv_target_env env = SPV_ENV_UNIVERSAL_1_6;
  bool before_hlsl_legalization = false;
  bool relax_block_layout = false;
  bool relax_logical_pointer = false;
  bool relax_struct_store = false;
  bool scalar_block_layout = false;
  bool skip_block_layout = false;
};

// Takes spirv-val's names, such as vulkan1.3 or spv1.6.
std::optional<spv_target_env> ParseTargetEnv(std::string_view name);

// The error holds the validator's message.
absl::Status Validate(absl::Span<const uint32_t> words, const Target& target);

// `options` with the first of Vulkan 1.3, Vulkan 1.4 and plain SPIR-V 1.6 that the module is valid
// for. The error is that of the last.
absl::StatusOr<Target> InferTarget(absl::Span<const uint32_t> words, Target options = {});

}  // namespace morph

#endif  // CORE_IR_VALIDATOR_H_
