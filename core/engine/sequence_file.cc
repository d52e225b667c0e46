#include "core/engine/sequence_file.h"

#include <zlib.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/io/status_macros.h"
#include "glog/logging.h"
#include "google/protobuf/io/coded_stream.h"

namespace morph {
namespace {

constexpr size_t kMostSteps = 1'000'000;

uint32_t Checksum(const void* data, size_t size) {
  return crc32_z(0, static_cast<const Bytef*>(data), size);
}

proto::TransformationSequence ParseOwn(std::string_view bytes) {
  proto::TransformationSequence sequence;
  CHECK(sequence.ParseFromString(bytes));
  return sequence;
}

// Nothing unless the bytes are a row of steps and provenances. It does not look inside them.
std::optional<size_t> CountBinarySteps(std::string_view bytes) {
  using Sequence = proto::TransformationSequence;
  constexpr uint32_t kLengthDelimited = 2;
  constexpr uint32_t kStepTag = Sequence::kTransformationFieldNumber << 3 | kLengthDelimited;
  constexpr uint32_t kProvenanceTag = Sequence::kProvenanceFieldNumber << 3 | kLengthDelimited;
  const int end = static_cast<int>(bytes.size());
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()), end);
  size_t count = 0;
  while (input.CurrentPosition() < end) {
    const uint32_t tag = input.ReadTag();
    int size = 0;
    if (tag != kStepTag && tag != kProvenanceTag) return std::nullopt;
    if (!input.ReadVarintSizeAsInt(&size) || !input.Skip(size)) return std::nullopt;
    count += tag == kStepTag;
  }
  return count;
}

// Steps are counted before they are parsed, which takes many times their room in the file.
absl::StatusOr<proto::TransformationSequence> ParseSequence(const std::filesystem::path& path,
                                                            std::string_view bytes) {
  absl::Status too_long =
      FileError(path, absl::StrCat("it has more than the limit of ", kMostSteps, " steps"));
  proto::TransformationSequence sequence;
  // A binary sequence starts with a line feed, and its next byte may be a brace. So it is binary if
  // it parses as that.
  if (const std::optional<size_t> count = CountBinarySteps(bytes)) {
    if (*count > kMostSteps) return too_long;
    if (sequence.ParseFromString(bytes)) return sequence;
    sequence.Clear();
  }
  MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(path, bytes));
  if (!absl::StripLeadingAsciiWhitespace(text).starts_with('{')) {
    return FileError(path, "not a sequence of transformations, or a truncated one");
  }
  if (CountListedObjects(text) > kMostSteps) return too_long;
  MORPH_RETURN_IF_ERROR(ParseJson(path, text, sequence));
  return sequence;
}

}  // namespace

uint32_t ModuleChecksum(absl::Span<const uint32_t> words) {
  constexpr size_t kHeaderWords = 5;
  const absl::Span<const uint32_t> body = words.subspan(kHeaderWords);
  return Checksum(body.data(), body.size() * sizeof(uint32_t));
}

std::string SerializeSequence(const Recording& steps, proto::Provenance provenance) {
  provenance.set_format_version(kSequenceFormatVersion);
  provenance.set_tool_version(kToolVersion);
  provenance.set_allows_mutations(steps.has_mutations());
  provenance.set_steps_checksum(Checksum(steps.bytes().data(), steps.bytes().size()));
  proto::TransformationSequence tail;
  *tail.mutable_provenance() = std::move(provenance);
  return steps.bytes() + tail.SerializeAsString();
}

proto::TransformationSequence ToSequence(const Recording& steps) {
  proto::TransformationSequence sequence = ParseOwn(steps.bytes());
  if (steps.has_mutations()) sequence.mutable_provenance()->set_allows_mutations(true);
  return sequence;
}

std::string SequenceToJson(std::string_view bytes) { return ToJson(ParseOwn(bytes)); }

absl::StatusOr<proto::TransformationSequence> ReadSequenceFile(const std::filesystem::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  MORPH_ASSIGN_OR_RETURN(proto::TransformationSequence sequence, ParseSequence(path, bytes));
  if (sequence.provenance().format_version() > kSequenceFormatVersion) {
    return FileError(path,
                     absl::StrCat("its format version is ", sequence.provenance().format_version(),
                                  "; it needs a newer spirv-morph"));
  }
  return sequence;
}

bool WasEdited(proto::TransformationSequence sequence) {
  if (!sequence.has_provenance()) return false;
  const uint32_t recorded = sequence.provenance().steps_checksum();
  sequence.clear_provenance();
  const std::string steps = sequence.SerializeAsString();
  return Checksum(steps.data(), steps.size()) != recorded;
}

}  // namespace morph
