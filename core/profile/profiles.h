// The profiles that come with spirv-morph, and those that users write.

#ifndef CORE_PROFILE_PROFILES_H_
#define CORE_PROFILE_PROFILES_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "proto/profile.pb.h"

namespace morph {

// What has a counterpart in WGSL, without its optional features.
proto::Profile WebGpuProfile();
// What every device of Vulkan 1.1 takes.
proto::Profile Vulkan11Profile();
// For --fuzzing-target=wgsl, whose variants are to translate to WGSL if their original does.
proto::Profile WgslVariantsProfile();

// "webgpu", "vulkan1.1", or the path of a JSON file. Every name in the result is known, and if the
// file gives it no name of its own it has the file's.
absl::StatusOr<proto::Profile> ReadProfile(std::string_view name_or_path);

}  // namespace morph

#endif  // CORE_PROFILE_PROFILES_H_
