// From what a user asks for, by name, to a program's options.

#ifndef GENERATOR_SETTINGS_H_
#define GENERATOR_SETTINGS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "generator/program.h"
#include "proto/profile.pb.h"
#include "proto/programs.pb.h"

namespace morph::generator {

inline constexpr uint32_t kLargestProgram = 50'000;

// For a target with those freedoms and profiles. The error names what is unknown or cannot be used.
absl::StatusOr<ProgramOptions> OptionsOf(const proto::ProgramSettings& settings,
                                         const Freedoms& freedoms,
                                         absl::Span<const proto::Profile> profiles = {});

}  // namespace morph::generator

#endif  // GENERATOR_SETTINGS_H_
