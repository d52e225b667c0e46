// cmd:PROGRAM ARGS

#include <unistd.h>
#include <wordexp.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "campaign/targets/exchange.h"
#include "campaign/targets/target.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

// Braces are not for wordexp.
constexpr std::string_view kIn = "%morph-in%";
constexpr std::string_view kOut = "%morph-out%";

bool IsFile(const fs::path& path, int permission) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), permission) == 0;
}

fs::path FindProgram(const std::string& name, const fs::path& directory) {
  const char* folders = std::getenv("PATH");
  if (absl::StrContains(name, '/') || folders == nullptr) return directory / name;
  for (std::string_view folder : absl::StrSplit(folders, ':')) {
    if (IsFile(directory / folder / name, X_OK)) return directory / folder / name;
  }
  return {};
}

absl::crc32c_t ExtendByFile(absl::crc32c_t checksum, const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> buffer;
  while (const size_t count = file.read(buffer.data(), buffer.size()).gcount()) {
    checksum = absl::ExtendCrc32c(checksum, {buffer.data(), count});
  }
  return checksum;
}

class Command final : public Stage {
 public:
  Command(std::string_view line, std::vector<std::string> words, fs::path directory,
          Exchange exchange)
      : line_(line),
        words_(std::move(words)),
        directory_(std::move(directory)),
        exchange_(std::move(exchange)) {}

  std::string_view name() const override { return "cmd"; }
  Product product() const override {
    return absl::StrContains(line_, "{out}") ? Product::kModule : Product::kNothing;
  }

  // Only the user knows what a program does with other arguments, so it is never asked. A checksum
  // covers it, the script that it may be given first, and any other program among its arguments.
  std::string Version() const override {
    absl::crc32c_t checksum = ExtendByFile({}, FindProgram(words_.front(), directory_));
    bool may_be_script = true;
    for (const std::string& word : absl::MakeSpan(words_).subspan(1)) {
      if (word.starts_with('-')) continue;
      if (IsFile(directory_ / word, std::exchange(may_be_script, false) ? R_OK : X_OK)) {
        checksum = ExtendByFile(checksum, directory_ / word);
      }
    }
    return absl::StrFormat("%s with checksum %08x", fs::path(words_.front()).filename().string(),
                           static_cast<uint32_t>(checksum));
  }

  absl::StatusOr<StageOutput> Run(const StageInput& input) override {
    std::vector<std::string> words = words_;
    for (std::string& word : words) {
      absl::StrReplaceAll({{kIn, exchange_.in()}, {kOut, exchange_.out()}}, &word);
    }
    const auto run = [&]() -> absl::StatusOr<Finished> {
      MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Child> child,
                             Child::Start({words, {}, directory_}));
      const Ending ending = child->Await(input.limits);
      return Finished{ending, child->Output()};
    };
    return exchange_.Run(run, input, product());
  }

  // As it was typed, since a variable's value may be a secret.
  std::string PlainCommand(const PlainCall& call) const override {
    return absl::StrReplaceAll(line_, {{"{in}", call.in}, {"{out}", call.out}});
  }

 private:
  std::string line_;
  std::vector<std::string> words_;
  fs::path directory_;
  Exchange exchange_;
};

absl::StatusOr<std::vector<std::string>> SplitAsShell(const std::string& line) {
  // wordexp is not safe among threads.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  wordexp_t split;
  if (wordexp(line.c_str(), &split, WRDE_NOCMD) != 0) {
    return absl::InvalidArgumentError(
        "it has an open quote, or needs a shell; for pipes and redirections use cmd:sh -c '...'");
  }
  std::vector<std::string> words(split.we_wordv, split.we_wordv + split.we_wordc);
  wordfree(&split);
  return words;
}

absl::StatusOr<Target> Make(std::string_view line, const proto::CampaignTarget& settings) {
  MORPH_ASSIGN_OR_RETURN(std::vector<std::string> words,
                         SplitAsShell(absl::StrReplaceAll(line, {{"{in}", kIn}, {"{out}", kOut}})));
  if (std::ranges::none_of(words, [](const auto& word) { return absl::StrContains(word, kIn); })) {
    return absl::InvalidArgumentError("it lacks {in}, which stands for the module's file");
  }
  MORPH_ASSIGN_OR_RETURN(Exchange exchange, Exchange::Create());
  return Target(std::make_unique<Command>(line, std::move(words), DirectoryOf(settings), std::move(exchange)),
                {Freedoms::OfOptimizer()});
}

const RegisterTarget kTarget({
    .name = "cmd",
    .usage = "cmd:PROGRAM ARGS",
    .summary = "{in} stands for the module's file, and {out} for SPIR-V that it writes",
    .make = Make,
});

}  // namespace
}  // namespace morph::campaign
