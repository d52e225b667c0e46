// Sequences as they are stored.

#ifndef CORE_ENGINE_SEQUENCE_FILE_H_
#define CORE_ENGINE_SEQUENCE_FILE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/engine/recording.h"
#include "proto/transformation.pb.h"

namespace morph {

inline constexpr std::string_view kToolVersion = "0.1.0";
inline constexpr uint32_t kSequenceFormatVersion = 1;

// zlib's CRC-32 of the bytes after the header.
uint32_t ModuleChecksum(absl::Span<const uint32_t> words);

// The bytes of a .transformations file. It fills in the versions and the steps' checksum.
std::string SerializeSequence(const Recording& steps, proto::Provenance provenance);

// The steps. Of their provenance there is only whether they allow mutations.
proto::TransformationSequence ToSequence(const Recording& steps);

// The text of the .transformations_json file that goes with those bytes.
std::string SequenceToJson(std::string_view bytes);

// Binary or JSON, whatever its name. A newer format version is refused.
absl::StatusOr<proto::TransformationSequence> ReadSequenceFile(const std::filesystem::path& path);

// Whether we wrote it, and its steps have been changed since.
bool WasEdited(proto::TransformationSequence sequence);

}  // namespace morph

#endif  // CORE_ENGINE_SEQUENCE_FILE_H_
