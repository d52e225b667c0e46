#include "tools/fuzz_input.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/engine/sequence_file.h"
#include "core/io/donor_files.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/input_reader.h"
#include "core/io/json.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "core/ir/validator.h"
#include "examples/bundled.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<Target> ChooseTarget(const FuzzCommand& command, absl::Span<const uint32_t> words) {
  if (!command.env_name) return InferTarget(words, command.target);
  MORPH_RETURN_IF_ERROR(Validate(words, command.target));
  return command.target;
}

absl::Status CheckModuleName(const fs::path& path) {
  if (path.extension() == ".facts") {
    return FileError(path, "cannot write the module there: that name is for its facts");
  }
  if (!path.extension().string().starts_with(".transformations")) return absl::OkStatus();
  return FileError(path, "cannot write the module there: that name is for its sequence");
}

bool FileHolds(const fs::path& path, const proto::FactSequence& facts) {
  const proto::FactSequence stored = ReadFactsFile(path).value_or(proto::FactSequence());
  absl::flat_hash_set<std::string> held;
  for (const proto::Fact& fact : stored.fact()) held.insert(fact.SerializeAsString());
  return std::ranges::all_of(facts.fact(), [&](const proto::Fact& fact) {
    return held.contains(fact.SerializeAsString());
  });
}

}  // namespace

absl::StatusOr<FuzzInput> FuzzInput::Load(const FuzzCommand& command) {
  InputReader reader(command.sources, ParseTargetEnv(command.env_name.value_or("")));
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, reader.Read(command.input));
  const absl::StatusOr<Target> target = ChooseTarget(command, words);
  if (!target.ok()) {
    return FileError(
        command.input,
        absl::StrCat("not valid ", command.env_name ? "for " + *command.env_name : "SPIR-V", ": ",
                     target.status().message()));
  }
  absl::StatusOr<Module> module = Module::Parse(words);
  if (!module.ok()) return FileError(command.input, module.status().message());
  FuzzInput input(Context(*std::move(module), *target));
  input.size_in_bytes_ = words.size() * sizeof(uint32_t);
  input.provenance_.set_input_checksum(ModuleChecksum(words));
  input.facts_path_ = FactsPathOfInput(command.input);
  input.facts_json_ = ToJson(proto::FactSequence());
  input.files_ = {command.input, input.facts_path_};
  input.files_.insert(input.files_.end(), reader.included().begin(), reader.included().end());
  return input;
}

void FuzzInput::AddFacts(const google::protobuf::RepeatedPtrField<proto::Fact>& facts,
                         const fs::path& source, std::ostream& warnings) {
  for (int i = 0; i < facts.size(); ++i) {
    const absl::Status status = context_.facts().Add(context_.module(), facts[i]);
    if (status.ok()) {
      *provenance_.add_fact() = facts[i];
    } else {
      warnings << "warning: " << source.string() << ": dropped fact " << i + 1 << ": "
               << status.message() << '\n';
    }
  }
  facts_json_ = ToJson(UniformFactsOf(provenance_.fact()));
}

absl::Status FuzzInput::AddFactsFile(std::ostream& warnings) {
  MORPH_ASSIGN_OR_RETURN(const proto::FactSequence facts, ReadFactsFile(facts_path_));
  AddFacts(facts.fact(), facts_path_, warnings);
  return absl::OkStatus();
}

absl::Status FuzzInput::AddDonors(const FuzzCommand& command, std::ostream& warnings) {
  if (!command.donors) {
    donors_ = BundledDonors();
    return absl::OkStatus();
  }
  MORPH_ASSIGN_OR_RETURN(DonorFiles donors,
                         ReadDonors(*command.donors, command.target, warnings, command.sources));
  donors_ = std::move(donors.modules);
  files_.insert(files_.end(), donors.paths.begin(), donors.paths.end());
  return absl::OkStatus();
}

absl::StatusOr<proto::TransformationSequence> FuzzInput::AddSequence(const fs::path& file,
                                                                     bool& skip_unproven,
                                                                     std::ostream& warnings) {
  files_.push_back(file);
  MORPH_ASSIGN_OR_RETURN(proto::TransformationSequence sequence, ReadSequenceFile(file));
  const auto warn = [&](const std::string& text) {
    warnings << "warning: " << file.string() << ": " << text << '\n';
  };
  if (sequence.transformation().empty()) warn("it holds no steps");
  if (!sequence.has_provenance()) {
    MORPH_RETURN_IF_ERROR(AddFactsFile(warnings));
  } else if (sequence.provenance().input_checksum() != provenance_.input_checksum()) {
    warn("it was made from another module than " + files_.front().string());
  }
  AddFacts(sequence.provenance().fact(), file, warnings);
  provenance_.set_seed(sequence.provenance().seed());
  if (skip_unproven && sequence.has_provenance()) {
    sequence.mutable_provenance()->clear_allows_mutations();
  }
  if (!skip_unproven && WasEdited(sequence)) {
    warn("its steps have been edited, so unproven ones are skipped");
    skip_unproven = true;
  }
  return sequence;
}

absl::Status FuzzInput::CheckOutput(const fs::path& path) const {
  MORPH_RETURN_IF_ERROR(CheckModuleName(path));
  for (const char* extension : {".transformations", ".transformations_json"}) {
    MORPH_RETURN_IF_ERROR(CheckWritable(fs::path(path).replace_extension(extension), files_));
  }
  if (const std::optional<OutputFile> facts = FactsFileFor(path)) {
    MORPH_RETURN_IF_ERROR(CheckWritable(facts->path, files_));
  }
  return CheckWritable(path, files_);
}

std::optional<OutputFile> FuzzInput::FactsFileFor(const fs::path& variant) const {
  const proto::FactSequence facts = UniformFactsOf(provenance_.fact());
  const fs::path path = FactsPathFor(variant);
  std::error_code error;
  // With no facts there is no file, unless an earlier variant's must be emptied.
  if (facts.fact().empty() && !fs::exists(path, error)) return std::nullopt;
  // The variant of a.spvasm may be a.spv, and then they share a.facts.
  if (fs::equivalent(path, facts_path_, error) && FileHolds(path, facts)) {
    return std::nullopt;
  }
  return OutputFile{path, facts_json_};
}

absl::StatusOr<std::vector<fs::path>> FuzzInput::WriteModule(const fs::path& path,
                                                             absl::Span<const uint32_t> words,
                                                             std::vector<OutputFile> others) const {
  MORPH_RETURN_IF_ERROR(CheckModuleName(path));
  std::vector<OutputFile> files = std::move(others);
  files.insert(files.begin(), {path, ModuleBytes(words)});
  if (std::optional<OutputFile> facts = FactsFileFor(path)) files.push_back(*std::move(facts));
  MORPH_RETURN_IF_ERROR(WriteFiles(files, files_));
  std::vector<fs::path> paths;
  paths.reserve(files.size());
  for (const OutputFile& file : files) paths.push_back(file.path);
  return paths;
}

absl::StatusOr<std::vector<fs::path>> FuzzInput::WriteVariant(const fs::path& path,
                                                              absl::Span<const uint32_t> words,
                                                              const Recording& steps,
                                                              const proto::Provenance& provenance,
                                                              bool with_json) const {
  std::vector<OutputFile> files = {
      {fs::path(path).replace_extension(".transformations"), SerializeSequence(steps, provenance)}};
  if (with_json) {
    files.push_back({fs::path(path).replace_extension(".transformations_json"),
                     SequenceToJson(files.back().bytes)});
  }
  return WriteModule(path, words, std::move(files));
}

std::string FuzzInput::SizesAndFiles(size_t words, absl::Span<const fs::path> written) const {
  const auto name = [](std::string* out, const fs::path& path) { out->append(path.string()); };
  return absl::StrCat(size_in_bytes_, " -> ", words * sizeof(uint32_t), " bytes; wrote ",
                      absl::StrJoin(written, ", ", name), "\n");
}

}  // namespace morph
