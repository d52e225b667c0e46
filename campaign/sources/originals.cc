#include "campaign/sources/originals.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <mutex>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "campaign/folder/layout.h"
#include "campaign/sources/inputs.h"
#include "campaign/text.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/folder_reader.h"
#include "core/io/input_reader.h"
#include "core/io/status_macros.h"
#include "examples/bundled.h"
#include "execution/amber/reader.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

bool IsScript(const fs::path& path) {
  std::error_code ignored;
  std::string start(1 << 12, '\0');
  if (!fs::is_regular_file(path, ignored)) return amber::IsScript(path, "");
  start.resize(
      std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return amber::IsScript(path, start);
}

// Comments, spacing and line ends do not count.
absl::StatusOr<uint32_t> ScriptChecksum(const fs::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(path, bytes));
  std::string kept;
  for (std::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    if (!absl::StripAsciiWhitespace(line).starts_with("# ")) kept += line;
  }
  std::erase_if(kept, absl::ascii_isspace);
  return static_cast<uint32_t>(absl::ComputeCrc32c(kept));
}

class Loader {
 public:
  Loader(const proto::ValidatorFlags& flags, const proto::SourceSettings& settings,
         std::ostream& warnings)
      : flags_(flags),
        warnings_(warnings),
        reader_(settings, ParseTargetEnv(flags.target_env())),
        folder_(reader_, std::bind_front(&Loader::AddModule, this)) {}

  absl::Status Add(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) return AddFile(path);
    std::set<fs::path> files, folders;
    MORPH_RETURN_IF_ERROR(FindFiles(path, files, folders));
    const size_t before = originals.size();
    for (const fs::path& file : files) {
      if (!IsScript(file)) {
        folder_.Add(file);
      } else if (const absl::Status status = AddScript(file); !status.ok()) {
        folder_.Refuse(file, status);
      }
    }
    folder_.TakeSources();
    if (originals.size() != before) return absl::OkStatus();
    return FileError(path, "it holds no valid module, GLSL or HLSL shader, or AmberScript");
  }

  // Last of all, since a file in one folder may be a header of a shader in another.
  void WarnOfSkippedFiles() const {
    for (const std::string& entry : folder_.Skipped()) {
      warnings_ << "warning: skipped " << Printable(entry) << '\n';
    }
  }

  Originals originals;

 private:
  // Links are followed, and a folder that is reached twice is read once.
  absl::Status FindFiles(const fs::path& folder, std::set<fs::path>& files,
                         std::set<fs::path>& folders) {
    std::error_code error, ignored;
    if (!folders.insert(fs::canonical(folder, ignored)).second) return absl::OkStatus();
    std::set<std::pair<bool, fs::path>> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      // Links come last, so that a folder beside its link keeps its own name.
      entries.emplace(entry->is_symlink(ignored), entry->path());
    }
    if (error) return FileError(folder, "cannot read the folder: " + error.message());
    for (const auto& [is_link, path] : entries) {
      if (is_link && !fs::exists(path, ignored)) {
        folder_.Skip(path, "the link leads nowhere");
      } else if (!fs::is_directory(path, ignored)) {
        files.insert(path);
      } else if (HoldsFindings(path)) {
        folder_.Skip(path, "it belongs to a campaign");
      } else if (const absl::Status status = FindFiles(path, files, folders); !status.ok()) {
        folder_.Refuse(path, status);
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddScript(const fs::path& path) {
    MORPH_ASSIGN_OR_RETURN(std::vector<std::vector<TestCase>> shaders,
                           InputsOfScript(path, warnings_));
    MORPH_ASSIGN_OR_RETURN(const uint32_t checksum, ScriptChecksum(path));
    MORPH_ASSIGN_OR_RETURN(const amber::Script script, amber::ReadScript(path));
    for (const std::string& file : script.files) folder_.MarkUsed(file);
    for (size_t i = 0; i < shaders.size(); ++i) {
      const std::string name = i == 0 ? path.string() : absl::StrCat(path.string(), "#", i + 1);
      Words words = shaders[i].front().shaders.back().words;
      MORPH_ASSIGN_OR_RETURN(
          std::unique_ptr<Original> original,
          Original::Create(name, std::move(words), flags_, {}, std::move(shaders[i])));
      original->inputs_checksum = checksum;
      originals.push_back(std::move(original));
    }
    return absl::OkStatus();
  }

  absl::Status AddFile(const fs::path& path) {
    if (IsScript(path)) return AddScript(path);
    MORPH_ASSIGN_OR_RETURN(Words words, reader_.Read(path));
    return AddModule(path, std::move(words));
  }

  absl::Status AddModule(const fs::path& path, Words words) {
    const fs::path facts_path = FactsPathOfInput(path);
    MORPH_ASSIGN_OR_RETURN(const proto::FactSequence facts, ReadFactsFile(facts_path));
    MORPH_ASSIGN_OR_RETURN(std::unique_ptr<Original> original,
                           Original::Create(path, std::move(words), flags_, facts));
    if (const int dropped = facts.fact_size() - original->origin().facts.fact_size()) {
      warnings_ << "warning: " << Printable(facts_path.string()) << ": dropped "
                << Counted(dropped, "fact") << " that the module does not fit\n";
    }
    originals.push_back(std::move(original));
    return absl::OkStatus();
  }

  const proto::ValidatorFlags& flags_;
  std::ostream& warnings_;
  InputReader reader_;
  FolderReader folder_;
};

}  // namespace

absl::StatusOr<ValidatorOptions> ValidatorFor(const Words& words,
                                              const proto::ValidatorFlags& flags) {
  ValidatorOptions options = {.before_hlsl_legalization = flags.before_hlsl_legalization(),
                              .relax_block_layout = flags.relax_block_layout(),
                              .relax_logical_pointer = flags.relax_logical_pointer(),
                              .relax_struct_store = flags.relax_struct_store(),
                              .scalar_block_layout = flags.scalar_block_layout(),
                              .skip_block_layout = flags.skip_block_layout()};
  if (const std::optional<spv_target_env> env = ParseTargetEnv(flags.target_env())) {
    options.env = *env;
    MORPH_RETURN_IF_ERROR(Validate(words, options));
    return options;
  }
  MORPH_ASSIGN_OR_RETURN(const ValidatorOptions inferred, InferTarget(words, options));
  if (inferred.env != SPV_ENV_UNIVERSAL_1_6) return inferred;
  // Vulkan's optional layouts are all within this one. A module that needs it is still Vulkan's,
  // and what a compiler makes of it is held to Vulkan's other rules.
  options.scalar_block_layout = true;
  const ValidatorOptions scalar = InferTarget(words, options).value_or(inferred);
  return scalar.env == SPV_ENV_UNIVERSAL_1_6 ? inferred : scalar;
}

absl::StatusOr<std::unique_ptr<Original>> Original::Create(const std::string& name, Words words,
                                                           const proto::ValidatorFlags& flags,
                                                           const proto::FactSequence& facts,
                                                           std::vector<TestCase> inputs) {
  const absl::StatusOr<ValidatorOptions> validator = ValidatorFor(words, flags);
  absl::StatusOr<Module> module = validator.ok() ? Module::Parse(words) : validator.status();
  if (!module.ok()) {
    return FileError(name, absl::StrCat("not valid SPIR-V: ", module.status().message()));
  }
  std::unique_ptr<Original> original(new Original());
  original->origin_ = std::make_shared<Origin>(
      Origin{Printable(name), std::move(words), {}, Context(*std::move(module), *validator)});
  Origin& origin = *original->origin_;
  for (const proto::Fact& fact : facts.fact()) {
    if (origin.context.facts().Add(origin.context.module(), fact).ok()) {
      *origin.facts.add_fact() = fact;
    }
  }
  // Never 0, which a folder of format version 1 has for it.
  original->inputs_checksum =
      static_cast<uint32_t>(absl::ComputeCrc32c("facts" + facts.SerializeAsString()));
  if (!inputs.empty()) original->expectation_ = std::make_shared<Expectation>(std::move(inputs));
  return original;
}

Test Original::AsTest() const {
  std::call_once(has_expectation_, [this] {
    if (expectation_ == nullptr) expectation_ = GenerateInputs(origin_->words, origin_->facts);
  });
  return {.words = origin_->words,
          .validator = origin_->context.target(),
          .expectation = expectation_,
          .origin = origin_};
}

absl::StatusOr<Originals> LoadOriginals(absl::Span<const std::string> paths,
                                        const proto::ValidatorFlags& flags, std::ostream& warnings,
                                        const proto::SourceSettings& settings) {
  Loader loader(flags, settings, warnings);
  for (Example& example : paths.empty() ? BundledExamples() : std::vector<Example>()) {
    MORPH_ASSIGN_OR_RETURN(
        loader.originals.emplace_back(),
        Original::Create(std::string(example.name), std::move(example.words), flags));
  }
  absl::Status status;
  for (size_t i = 0; status.ok() && i < paths.size(); ++i) status = loader.Add(paths[i]);
  loader.WarnOfSkippedFiles();
  MORPH_RETURN_IF_ERROR(status);
  return std::move(loader.originals);
}

}  // namespace morph::campaign
