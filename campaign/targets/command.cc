// cmd:PROGRAM ARGS

#include <wordexp.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "campaign/targets/kinds.h"
#include "campaign/text.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

// Braces are not for wordexp.
constexpr std::string_view kIn = "%morph-in%";
constexpr std::string_view kOut = "%morph-out%";

class Command final : public Compiler {
 public:
  Command(std::vector<std::string> words, std::filesystem::path directory, Exchange exchange)
      : words_(std::move(words)),
        directory_(std::move(directory)),
        exchange_(std::move(exchange)) {}

  bool Mentions(std::string_view mark) const {
    return std::ranges::any_of(words_,
                               [&](const auto& word) { return absl::StrContains(word, mark); });
  }

  Product product() const override { return Mentions(kOut) ? Product::kModule : Product::kNothing; }

  std::string Version() override {
    const absl::StatusOr<std::unique_ptr<Child>> child =
        Child::Start({{words_.front(), "--version"}, {}, directory_});
    if (!child.ok() || !(*child)->Await({.time = absl::Seconds(5)}).is_success()) return "";
    const std::string output = (*child)->Output();
    return output.substr(0, output.find('\n'));
  }

  absl::StatusOr<Response> Run(const Request& request) override {
    return exchange_.Run({With(exchange_.in(), exchange_.out()), {}, directory_}, request,
                         Mentions(kOut));
  }

  std::string PlainCommand(const Flags&, spv_target_env) const override {
    std::vector<std::string> words = With("variant.spv", "out.spv");
    for (std::string& word : words) word = ShellWord(word);
    return absl::StrJoin(words, " ");
  }

 private:
  std::vector<std::string> With(std::string_view in, std::string_view out) const {
    std::vector<std::string> words = words_;
    for (std::string& word : words) absl::StrReplaceAll({{kIn, in}, {kOut, out}}, &word);
    return words;
  }

  std::vector<std::string> words_;
  std::filesystem::path directory_;
  Exchange exchange_;
};

absl::StatusOr<std::vector<std::string>> SplitAsShell(const std::string& line) {
  wordexp_t split;
  if (wordexp(line.c_str(), &split, WRDE_NOCMD) != 0) {
    return absl::InvalidArgumentError(
        "it has an open quote, or needs a shell; for pipes and redirections use cmd:sh -c '...'");
  }
  std::vector<std::string> words(split.we_wordv, split.we_wordv + split.we_wordc);
  wordfree(&split);
  return words;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Compiler>> MakeCommand(std::string_view line,
                                                      const std::filesystem::path& directory,
                                                      Exchange exchange) {
  MORPH_ASSIGN_OR_RETURN(std::vector<std::string> words,
                         SplitAsShell(absl::StrReplaceAll(line, {{"{in}", kIn}, {"{out}", kOut}})));
  auto command = std::make_unique<Command>(std::move(words), directory, std::move(exchange));
  if (command->Mentions(kIn)) return command;
  return absl::InvalidArgumentError("it lacks {in}, which stands for the module's file");
}

}  // namespace morph::campaign
