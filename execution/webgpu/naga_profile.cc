#include "execution/webgpu/naga_profile.h"

#include <string_view>

#include "core/io/json.h"
#include "core/profile/profiles.h"
#include "glog/logging.h"

namespace morph::webgpu {
namespace {

// The rare constructs are those on which naga so often panics, or writes an invalid module, that
// few tests would get to their results.
constexpr std::string_view kBeyondWebGpu = R"({
  "name": "naga",
  "refused_extensions": ["SPV_KHR_non_semantic_info", "SPV_KHR_no_integer_wrap_decoration",
                         "SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1",
                         "SPV_GOOGLE_user_type"],
  "refused_instructions": ["OpQuantizeToF16", "Frexp", "FrexpStruct", "Modf", "ModfStruct"],
  "refused_constructs": ["atomics_in_composites", "backward_branches", "escaping_atomic_operands",
                         "escaping_pointers", "local_undefs", "long_memory_operands",
                         "loops_at_merge_blocks", "mixed_signs",
                         "non_square_outer_products", "padded_matrices", "scalar_geometry",
                         "specialized_lengths", "uniform_runtime_array_pointers",
                         "unsigned_negation", "vector_and_or", "vector_modulo"],
  "rare_constructs": ["compare_exchange", "joined_constant_vectors", "row_major_matrices",
                      "shared_case_labels", "specialization_constants", "unsigned_sign"]
})";

}  // namespace

proto::Profile NagaProfile() {
  proto::Profile more;
  const absl::Status status = ParseJson("naga's profile", kBeyondWebGpu, more);
  CHECK(status.ok()) << status;
  proto::Profile profile = WebGpuProfile();
  profile.MergeFrom(more);
  // Only a compute pipeline is made.
  profile.clear_stages();
  profile.add_stages("GLCompute");
  return profile;
}

}  // namespace morph::webgpu
