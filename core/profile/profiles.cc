#include "core/profile/profiles.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/io/printable.h"
#include "core/io/status_macros.h"
#include "core/profile/checker.h"
#include "core/profile/names.h"
#include "glog/logging.h"
#include "google/protobuf/struct.pb.h"

namespace morph {
namespace {

// WGSL has no extended arithmetic, and nothing that tells NaNs from numbers. An override is a
// scalar with an expression of its own.
constexpr std::string_view kWebGpu = R"({
  "name": "webgpu",
  "newest_version": "1.3",
  "capabilities": ["Shader", "Sampled1D", "Image1D", "SampledCubeArray", "ImageQuery",
                   "DerivativeControl", "SampleRateShading"],
  "extensions": ["SPV_KHR_storage_buffer_storage_class", "SPV_KHR_non_semantic_info",
                 "SPV_KHR_no_integer_wrap_decoration", "SPV_GOOGLE_decorate_string",
                 "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"],
  "stages": ["Vertex", "Fragment", "GLCompute"],
  "refused_instructions": ["OpIAddCarry", "OpISubBorrow", "OpUMulExtended", "OpSMulExtended",
                           "OpIsNan", "OpIsInf", "OpFUnordEqual", "OpFUnordNotEqual",
                           "OpFUnordLessThan", "OpFUnordGreaterThan", "OpFUnordLessThanEqual",
                           "OpFUnordGreaterThanEqual", "OpSpecConstantOp",
                           "OpSpecConstantComposite"],
  "refused_storage_classes": ["PushConstant"],
  "refused_constructs": ["chosen_pointers", "doubles", "empty_structs", "non_32_bit_integers",
                         "non_finite_constants", "relaxed_layouts",
                         "shared_bindings", "shared_pointer_parameters"]
})";

// Whatever hangs on an optional feature is left out. Of the features, only multiview is required.
constexpr std::string_view kVulkan11 = R"({
  "name": "vulkan1.1",
  "newest_version": "1.3",
  "capabilities": ["Shader", "InputAttachment", "Sampled1D", "Image1D", "SampledBuffer",
                   "ImageBuffer", "ImageQuery", "DerivativeControl", "StorageImageExtendedFormats",
                   "DeviceGroup", "MultiView", "GroupNonUniform"],
  "extensions": ["SPV_KHR_storage_buffer_storage_class", "SPV_KHR_variable_pointers",
                 "SPV_KHR_16bit_storage", "SPV_KHR_shader_draw_parameters", "SPV_KHR_multiview",
                 "SPV_KHR_device_group"],
  "stages": ["Vertex", "Fragment", "GLCompute"]
})";

proto::Profile BuiltInProfile(std::string_view json) {
  proto::Profile profile;
  const absl::Status status = ParseJson("a built-in profile", json, profile);
  CHECK(status.ok()) << status;
  return profile;
}

// The message cannot tell an empty list from a missing one, which allows everything.
absl::Status CheckNoListIsEmpty(const std::filesystem::path& path, std::string_view bytes) {
  google::protobuf::Struct object;
  MORPH_RETURN_IF_ERROR(ParseJson(path, bytes, object));
  for (const char* name : {"capabilities", "extensions", "instructions", "stages"}) {
    const auto field = object.fields().find(name);
    if (field == object.fields().end() || !field->second.has_list_value() ||
        !field->second.list_value().values().empty()) {
      continue;
    }
    return FileError(path, absl::StrCat(name, ": the list is empty; leave it out to allow all, ",
                                        "or write [\"none\"]"));
  }
  return absl::OkStatus();
}

}  // namespace

proto::Profile WebGpuProfile() { return BuiltInProfile(kWebGpu); }

proto::Profile Vulkan11Profile() { return BuiltInProfile(kVulkan11); }

proto::Profile WgslVariantsProfile() {
  proto::Profile profile = WebGpuProfile();
  // An atomic has a type of its own in WGSL, so ordinary memory cannot be accessed atomically.
  for (const Name& name : NamesOf(NameKind::kOpcode)) {
    if (ClassOf(static_cast<Op>(name.value)) == OpcodeClass::kAtomic) {
      profile.add_refused_instructions(name.text);
    }
  }
  return profile;
}

absl::StatusOr<proto::Profile> ReadProfile(std::string_view name_or_path) {
  if (name_or_path == "webgpu") return WebGpuProfile();
  if (name_or_path == "vulkan1.1") return Vulkan11Profile();
  const std::filesystem::path path(name_or_path);
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", name_or_path, "' is not webgpu, vulkan1.1 or a file"));
  }
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  proto::Profile profile;
  MORPH_RETURN_IF_ERROR(ParseJson(path, bytes, profile));
  MORPH_RETURN_IF_ERROR(CheckNoListIsEmpty(path, bytes));
  const absl::Status known = ProfileChecker::Create({profile}).status();
  if (!known.ok()) return FileError(path, known.message());
  // A name is stored as JSON, so it must be UTF-8.
  if (profile.name().empty()) profile.set_name(EscapeControls(path.stem().string()));
  return profile;
}

}  // namespace morph
