// The module that //tools:fuzz starts from, and the files that it writes for a variant of it.

#ifndef TOOLS_FUZZ_INPUT_H_
#define TOOLS_FUZZ_INPUT_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/context.h"
#include "core/engine/recording.h"
#include "core/io/files.h"
#include "proto/transformation.pb.h"
#include "tools/fuzz_options.h"

namespace morph {

class FuzzInput {
 public:
  // Reads or compiles the module, and validates it.
  static absl::StatusOr<FuzzInput> Load(const FuzzCommand& command);

  absl::Status AddFactsFile(std::ostream& warnings);
  // Those that the command names, or else the bundled ones.
  absl::Status AddDonors(const FuzzCommand& command, std::ostream& warnings);
  // Reads a sequence and takes its facts. If it has been edited, this sets `skip_unproven`.
  absl::StatusOr<proto::TransformationSequence> AddSequence(const std::filesystem::path& file,
                                                            bool& skip_unproven,
                                                            std::ostream& warnings);

  const Context& context() const { return context_; }
  absl::Span<const Module> donors() const { return donors_; }
  // Those that must not be overwritten.
  absl::Span<const std::filesystem::path> files() const { return files_; }
  size_t size_in_bytes() const { return size_in_bytes_; }
  // With the module's checksum and the facts that were taken.
  const proto::Provenance& provenance() const { return provenance_; }

  // That WriteVariant can be expected to succeed.
  absl::Status CheckOutput(const std::filesystem::path& path) const;
  // Writes the module, the facts that it relies on and any `others`, all or none, and returns their
  // paths.
  absl::StatusOr<std::vector<std::filesystem::path>> WriteModule(
      const std::filesystem::path& path, absl::Span<const uint32_t> words,
      std::vector<OutputFile> others = {}) const;
  // Likewise, with its sequence, whose path comes second.
  absl::StatusOr<std::vector<std::filesystem::path>> WriteVariant(
      const std::filesystem::path& path, absl::Span<const uint32_t> words, const Recording& steps,
      const proto::Provenance& provenance, bool with_json) const;
  // The end of a summary line, for a variant of that many words.
  std::string SizesAndFiles(size_t words, absl::Span<const std::filesystem::path> written) const;

 private:
  explicit FuzzInput(Context context) : context_(std::move(context)) {}

  // The file that goes beside a variant, if it needs one.
  std::optional<OutputFile> FactsFileFor(const std::filesystem::path& variant) const;

  // Takes the facts that fit, and warns of the others. `source` is the file that they are from.
  void AddFacts(const google::protobuf::RepeatedPtrField<proto::Fact>& facts,
                const std::filesystem::path& source, std::ostream& warnings);

  Context context_;
  std::vector<Module> donors_;
  size_t size_in_bytes_ = 0;
  proto::Provenance provenance_;
  // The text of each variant's facts file, which is worth printing only once.
  std::string facts_json_;
  std::filesystem::path facts_path_;
  // The module is first.
  std::vector<std::filesystem::path> files_;
};

}  // namespace morph

#endif  // TOOLS_FUZZ_INPUT_H_
