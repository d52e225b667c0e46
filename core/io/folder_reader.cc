#include "core/io/folder_reader.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/io/module_file.h"
#include "core/io/source_kind.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<uint32_t>;

constexpr size_t kHeaderWords = 5;
constexpr size_t kMostNamedForOneReason = 100;

// Without the header, which names the compiler's release.
size_t HashOfCode(const Words& words) {
  return std::hash<std::string>()(ModuleBytes(absl::MakeSpan(words).subspan(kHeaderWords)));
}

// The module is valid.
std::set<uint32_t> ExecutionModelsOf(const Words& words) {
  std::set<uint32_t> models;
  for (size_t i = kHeaderWords; i < words.size(); i += words[i] >> spv::WordCountShift) {
    const auto opcode = static_cast<spv::Op>(words[i] & spv::OpCodeMask);
    if (opcode == spv::Op::OpEntryPoint) models.insert(words[i + 1]);
  }
  return models;
}

// Such as x.variant.spv, which has a name like that of x.comp's module but is another shader.
bool IsOurOutput(const fs::path& module) {
  std::error_code ignored;
  return module.stem().extension() == ".reduced" ||
         fs::exists(fs::path(module).replace_extension(".transformations"), ignored);
}

void Describe(std::vector<fs::path> files, const std::string& reason,
              std::vector<std::string>& entries) {
  const size_t named =
      files.size() > kMostNamedForOneReason + 1 ? kMostNamedForOneReason : files.size();
  std::map<std::string, size_t> counts;
  for (const fs::path& file : files) ++counts[file.extension()];
  // One misnamed shader must not be lost among a thousand textures, so rare extensions come first.
  if (named < files.size()) {
    std::ranges::stable_sort(files, {},
                             [&](const fs::path& file) { return counts[file.extension()]; });
  }
  for (size_t i = 0; i < named; ++i) entries.push_back(files[i].string() + ": " + reason);
  if (named == files.size()) return;
  entries.push_back(absl::StrCat(files.back().string(), " and ", files.size() - named - 1,
                                 " more like it: ", reason));
}

}  // namespace

void FolderReader::Add(const fs::path& file) {
  if (IsSourceFile(file)) {
    sources_.push_back(file);
  } else if (!IsModuleFile(file)) {
    Skip(file, file.extension() == ".facts" ? "it holds the facts of no shader that was taken"
                                            : "it is not SPIR-V, nor named as GLSL or HLSL");
  } else if (const absl::StatusOr<Words> words = reader_.Read(file); !words.ok()) {
    Refuse(file, words.status());
  } else if (Offer(file, *words)) {
    module_hashes_.insert(HashOfCode(*words));
    modules_[file] = ExecutionModelsOf(*words);
  }
}

void FolderReader::TakeSources() {
  const std::set<fs::path> with_modules = SourcesWithModules();
  std::error_code ignored;
  for (const fs::path& source : std::exchange(sources_, {})) {
    if (used_.contains(fs::canonical(source, ignored))) continue;
    // Even one that will be skipped is compiled, to learn which headers are its own.
    absl::StatusOr<Words> words = reader_.Read(source);
    if (absl::IsNotFound(words.status()) || absl::IsFailedPrecondition(words.status())) {
      Skip(source,
           std::string(absl::StripPrefix(words.status().message(), source.string() + ": ")));
    } else if (with_modules.contains(source) ||
               (words.ok() && module_hashes_.contains(HashOfCode(*words)))) {
      Skip(source, "its compiled module is taken instead");
    } else if (words.ok()) {
      Offer(source, *std::move(words));
    } else {
      Refuse(source, words.status());
    }
  }
}

void FolderReader::MarkUsed(const fs::path& file) {
  std::error_code error;
  if (fs::path path = fs::canonical(file, error); !error) used_.insert(std::move(path));
}

void FolderReader::Refuse(const fs::path& file, const absl::Status& error) {
  // The error may lie in a header, and then only that is named.
  const bool names_file = error.message().starts_with(file.string());
  errors_.emplace_back(file, absl::StrCat(names_file ? "" : file.string() + ": ", error.message()));
}

void FolderReader::Skip(const fs::path& file, const std::string& reason) {
  skipped_by_reason_[reason].push_back(file);
}

std::vector<std::string> FolderReader::Skipped() const {
  std::vector<std::string> entries;
  for (auto [reason, files] : skipped_by_reason_) {
    std::erase_if(files, [this](const fs::path& file) { return IsUsed(file); });
    Describe(std::move(files), reason, entries);
  }
  // Errors matter most, so they come last, where they stay in sight.
  for (const auto& [file, error] : errors_) {
    if (!IsUsed(file)) entries.push_back(error);
  }
  return entries;
}

bool FolderReader::Offer(const fs::path& file, Words words) {
  // If the facts are at fault, the error names them.
  MarkUsed(FactsPathOfInput(file));
  const absl::Status status = take_(file, std::move(words));
  if (!status.ok()) Refuse(file, status);
  return status.ok();
}

bool FolderReader::IsUsed(const fs::path& file) const {
  std::error_code error;
  const fs::path path = fs::canonical(file, error);
  return !error && (used_.contains(path) || reader_.included().contains(path));
}

// A module loses one extension after another until it names a source. So x.comp.spv is that of
// x.comp, and x.spv or x.opt.spv is too if it has the same stage, unless there is an x.opt.comp.
std::set<fs::path> FolderReader::SourcesWithModules() const {
  std::multimap<fs::path, fs::path> by_name;
  for (const fs::path& source : sources_) {
    const SourceName name = *ParseSourceName(source);
    if (name.is_header) continue;
    by_name.emplace(source, source);
    by_name.emplace(source.parent_path() / name.base, source);
  }
  std::set<fs::path> sources;
  for (const auto& [module, models] : modules_) {
    if (IsOurOutput(module)) continue;
    fs::path name = module;
    while (name.has_extension() && !by_name.contains(name)) name.replace_extension();
    for (auto [next, end] = by_name.equal_range(name); next != end; ++next) {
      const std::optional<spv::ExecutionModel> stage = ParseSourceName(next->second)->stage;
      if (!stage || models.contains(static_cast<uint32_t>(*stage))) sources.insert(next->second);
    }
  }
  return sources;
}

}  // namespace morph
