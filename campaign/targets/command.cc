// cmd:PROGRAM ARGS

#include "campaign/targets/command.h"

#include <unistd.h>
#include <wordexp.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "campaign/targets/entry_point.h"
#include "campaign/targets/target.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

// Braces are not for wordexp.
constexpr std::string_view kIn = "%morph-in%";
constexpr std::string_view kOut = "%morph-out%";
constexpr std::string_view kStage = "%morph-stage%";

bool IsFile(const fs::path& path, int permission) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), permission) == 0;
}

absl::crc32c_t ExtendByFile(absl::crc32c_t checksum, const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> buffer;
  while (const size_t count = file.read(buffer.data(), buffer.size()).gcount()) {
    checksum = absl::ExtendCrc32c(checksum, {buffer.data(), count});
  }
  return checksum;
}

absl::StatusOr<std::vector<std::string>> SplitAsShell(const std::string& line) {
  // wordexp is not safe among threads.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  wordexp_t split;
  if (wordexp(line.c_str(), &split, WRDE_NOCMD) != 0) {
    return absl::InvalidArgumentError(
        "it has an open quote or unknown braces, or needs a shell; for redirections use "
        "cmd:sh -c '...'");
  }
  std::vector<std::string> words(split.we_wordv, split.we_wordv + split.we_wordc);
  wordfree(&split);
  return words;
}

// Leaves {out} in place of {out.EXTENSION}.
absl::StatusOr<std::optional<std::string>> TakeExtension(std::string& line) {
  constexpr std::string_view kOpening = "{out.";
  const size_t start = line.find(kOpening);
  if (start == std::string::npos) {
    return absl::StrContains(line, "{out}") ? std::optional<std::string>("spv") : std::nullopt;
  }
  std::string extension =
      line.substr(start + kOpening.size(), line.find('}', start) - start - kOpening.size());
  const bool has_another = absl::StrContains(line, "{out}");
  absl::StrReplaceAll({{absl::StrCat(kOpening, extension, "}"), "{out}"}}, &line);
  if (extension.empty() || !std::ranges::all_of(extension, absl::ascii_isalnum) || has_another ||
      absl::StrContains(line, kOpening)) {
    return absl::InvalidArgumentError(
        "a command writes one file: {out}, or one with an extension, such as {out.glsl}");
  }
  return extension;
}

absl::StatusOr<Target> Make(std::string_view line, const proto::CampaignTarget& settings) {
  MORPH_ASSIGN_OR_RETURN(Command command, Command::Create(line, settings));
  if (const std::string name = command.label(); line.starts_with(name) &&
                                                command.FindProgram().empty() &&
                                                IsFile(DirectoryOf(settings) / name, X_OK)) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " is not on the PATH; write ./", name, " for the one in this folder"));
  }
  const Freedoms freedoms =
      command.product() == Product::kText ? FreedomsOfTranslator() : Freedoms::OfOptimizer();
  return Target(std::make_unique<Command>(std::move(command)), {freedoms});
}

const RegisterTarget kTarget({
    .name = "cmd",
    .usage = "cmd:PROGRAM ARGS",
    .summary = "it reads {in}, and may write SPIR-V to {out} or text to {out.glsl} or the like",
    .make = Make,
});

}  // namespace

absl::StatusOr<Command> Command::Create(std::string_view line,
                                        const proto::CampaignTarget& settings) {
  MORPH_ASSIGN_OR_RETURN(Exchange exchange, Exchange::Create());
  Command command(std::move(exchange));
  command.line_ = line;
  command.directory_ = DirectoryOf(settings);
  command.skip_exit_code_ = static_cast<int>(settings.skip_exit_code());
  MORPH_ASSIGN_OR_RETURN(command.extension_, TakeExtension(command.line_));
  MORPH_ASSIGN_OR_RETURN(
      command.words_, SplitAsShell(absl::StrReplaceAll(
                          command.line_, {{"{in}", kIn}, {"{out}", kOut}, {"{stage}", kStage}})));
  if (std::ranges::none_of(command.words_,
                           [](const auto& word) { return absl::StrContains(word, kIn); })) {
    return absl::InvalidArgumentError("it lacks {in}, which stands for the module's file");
  }
  return command;
}

fs::path Command::FindProgram() const {
  const std::string& name = words_.front();
  const char* folders = std::getenv("PATH");
  if (absl::StrContains(name, '/') || folders == nullptr) {
    return IsFile(directory_ / name, X_OK) ? directory_ / name : fs::path();
  }
  for (std::string_view folder : absl::StrSplit(folders, ':')) {
    if (IsFile(directory_ / folder / name, X_OK)) return directory_ / folder / name;
  }
  return {};
}

std::string Command::label() const { return fs::path(words_.front()).filename(); }

Product Command::product() const {
  return !extension_ ? Product::kNothing : extension_ == "spv" ? Product::kModule : Product::kText;
}

// Only the user knows what a program does with other arguments, so it is never asked. A checksum
// covers it, the script that it may be given first, and any other program among its arguments.
std::string Command::Version() const {
  absl::crc32c_t checksum = ExtendByFile({}, FindProgram());
  bool may_be_script = true;
  for (const std::string& word : absl::MakeSpan(words_).subspan(1)) {
    if (word.starts_with('-')) continue;
    if (IsFile(directory_ / word, std::exchange(may_be_script, false) ? R_OK : X_OK)) {
      checksum = ExtendByFile(checksum, directory_ / word);
    }
  }
  return absl::StrFormat("%s with checksum %08x", Command::label(),
                         static_cast<uint32_t>(checksum));
}

absl::StatusOr<StageOutput> Command::Run(const StageInput& input) {
  bool is_skipped = false;
  const auto run = [&](const std::string& in, const std::string& out) -> absl::StatusOr<Finished> {
    std::vector<std::string> words = words_;
    for (std::string& word : words) {
      absl::StrReplaceAll({{kIn, in}, {kOut, out}, {kStage, EntryPointOf(input.words).stage}},
                          &word);
    }
    MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Child> child,
                           Child::Start({words, {}, directory_}));
    const Ending ending = child->Await(input.limits);
    is_skipped = !ending.is_success() && ending.kind == Ending::Kind::kExited &&
                 ending.code == skip_exit_code_;
    return Finished{ending, child->Output()};
  };
  MORPH_ASSIGN_OR_RETURN(StageOutput output, exchange_.Run(run, input, *this));
  return is_skipped ? AsUnsupported(std::move(output)) : output;
}

// As it was typed, since a variable's value may be a secret.
std::string Command::PlainCommand(const PlainCall& call) const {
  return absl::StrReplaceAll(
      line_, {{"{in}", call.in}, {"{out}", call.out}, {"{stage}", EntryPointOf(call.words).stage}});
}

}  // namespace morph::campaign
