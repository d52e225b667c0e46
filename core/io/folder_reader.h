// Takes the modules and sources among the files of folders, and names the files that it skips.

#ifndef CORE_IO_FOLDER_READER_H_
#define CORE_IO_FOLDER_READER_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/io/input_reader.h"

namespace morph {

class FolderReader {
 public:
  // If it refuses a module, its error starts with the file's path.
  using Take = std::function<absl::Status(const std::filesystem::path&, std::vector<uint32_t>)>;

  FolderReader(InputReader& reader, Take take) : reader_(reader), take_(std::move(take)) {}

  // A module is taken at once, and a source waits for TakeSources. Any other file is skipped.
  void Add(const std::filesystem::path& file);
  // Takes the waiting sources, but for those whose compiled module has been taken.
  void TakeSources();

  // For a file that the caller has read, which is then neither compiled nor reported.
  void MarkUsed(const std::filesystem::path& file);
  // For a file that the caller could not take. The error starts with its path.
  void Refuse(const std::filesystem::path& file, const absl::Status& error);
  void Skip(const std::filesystem::path& file, const std::string& reason);

  // "PATH: REASON" for each file that was neither taken nor used. Where very many are skipped for
  // one reason, a last entry counts those that are not named.
  std::vector<std::string> Skipped() const;

 private:
  bool Offer(const std::filesystem::path& file, std::vector<uint32_t> words);
  bool IsUsed(const std::filesystem::path& file) const;
  // Those of the waiting sources whose module, to judge by its name, has been taken.
  std::set<std::filesystem::path> SourcesWithModules() const;

  InputReader& reader_;
  const Take take_;
  std::vector<std::filesystem::path> sources_;
  // The modules that were taken, with the execution models of their entry points.
  std::map<std::filesystem::path, std::set<uint32_t>> modules_;
  std::set<size_t> module_hashes_;
  // Canonical paths.
  std::set<std::filesystem::path> used_;
  std::vector<std::pair<std::filesystem::path, std::string>> errors_;
  std::map<std::string, std::vector<std::filesystem::path>> skipped_by_reason_;
};

}  // namespace morph

#endif  // CORE_IO_FOLDER_READER_H_
