#ifndef EXECUTION_WEBGPU_NAGA_PROFILE_H_
#define EXECUTION_WEBGPU_NAGA_PROFILE_H_

#include "proto/profile.pb.h"

namespace morph::webgpu {

// WebGPU's profile, less what naga 27 refuses. What it miscompiles or panics on is not left out.
proto::Profile NagaProfile();

}  // namespace morph::webgpu

#endif  // EXECUTION_WEBGPU_NAGA_PROFILE_H_
