#include "core/ir/validator.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "spirv-tools/libspirv.hpp"

namespace morph {

std::optional<spv_target_env> ParseTargetEnv(std::string_view name) {
  spv_target_env env = SPV_ENV_MAX;
  if (!spvParseTargetEnv(std::string(name).c_str(), &env)) return std::nullopt;
  return env;
}

absl::Status Validate(absl::Span<const uint32_t> words, const Target& target) {
  spvtools::ValidatorOptions options;
  // Legalisation implies relaxed logical pointers, so the order of these two matters.
  options.SetBeforeHlslLegalization(target.before_hlsl_legalization);
  if (target.relax_logical_pointer) options.SetRelaxLogicalPointer(true);
  options.SetRelaxBlockLayout(target.relax_block_layout);
  options.SetRelaxStructStore(target.relax_struct_store);
  options.SetScalarBlockLayout(target.scalar_block_layout);
  options.SetSkipBlockLayout(target.skip_block_layout);
  options.SetFriendlyNames(false);

  spvtools::SpirvTools tools(target.env);
  std::string error;
  tools.SetMessageConsumer([&](spv_message_level_t level, auto, const auto&, const char* message) {
    if (level <= SPV_MSG_ERROR && error.empty()) error = absl::StripAsciiWhitespace(message);
  });
  if (tools.Validate(words.data(), words.size(), options)) return absl::OkStatus();
  return absl::InvalidArgumentError(error);
}

absl::StatusOr<Target> InferTarget(absl::Span<const uint32_t> words, Target options) {
  absl::Status status;
  for (spv_target_env env : {SPV_ENV_VULKAN_1_3, SPV_ENV_VULKAN_1_4, SPV_ENV_UNIVERSAL_1_6}) {
    options.env = env;
    status = Validate(words, options);
    if (status.ok()) return options;
  }
  return status;
}

}  // namespace morph
