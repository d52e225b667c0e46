// spirv-opt[:FLAGS]. The linked library runs in this very program started again, which turns into
// it before main().

#include "spirv-tools/optimizer.hpp"

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "campaign/targets/exchange.h"
#include "campaign/targets/pass_lists.h"
#include "campaign/targets/target.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "execution/process/fork_server.h"

namespace morph::campaign {
namespace {

constexpr char kChildMark[] = "SPIRV_MORPH_IS_OPTIMIZER_PROCESS";

// Its arguments are the environment's number, the two files, and the flags.
int Optimize(const std::vector<std::string>& arguments) {
  spvtools::Optimizer optimizer(static_cast<spv_target_env>(std::stoi(arguments[0])));
  optimizer.SetMessageConsumer([](spv_message_level_t level, auto, const auto&, const char* text) {
    std::fprintf(stderr, "%s: %s\n", level <= SPV_MSG_ERROR ? "error" : "note", text);
  });
  optimizer.RegisterPassesFromFlags({arguments.begin() + 3, arguments.end()});
  // The campaign validates any input that leads to a finding.
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  const std::vector<uint32_t> in = ReadOwnModuleFile(arguments[1]).value();
  std::vector<uint32_t> out;
  const bool is_done = optimizer.Run(in.data(), in.size(), &out, options) &&
                       WriteFiles({{arguments[2], ModuleBytes(out)}}).ok();
  // Freeing everything would only take time.
  _exit(is_done ? 0 : 1);
}

[[gnu::constructor]] void BecomeOptimizerIfChild() {
  ForkServer::ServeIfMarked(kChildMark, Optimize);
}

// The error is the library's complaint.
absl::StatusOr<Flags> PassesOf(const Flags& flags) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  std::string complaint;
  optimizer.SetMessageConsumer(
      [&](auto, auto, const auto&, const char* text) { complaint = text; });
  if (!optimizer.RegisterPassesFromFlags(flags)) return absl::InvalidArgumentError(complaint);
  Flags passes;
  for (const char* name : optimizer.GetPassNames()) passes.push_back(absl::StrCat("--", name));
  return passes;
}

class Optimizer final : public Stage {
 public:
  Optimizer(Flags flags, Exchange exchange)
      : flags_(std::move(flags)),
        usual_(PassesOf({"-O"}).value()),
        exchange_(std::move(exchange)) {}

  std::string_view name() const override { return "spirv-opt"; }
  Product product() const override { return Product::kModule; }
  std::string Version() const override { return spvSoftwareVersionDetailsString(); }

  absl::StatusOr<StageOutput> Run(const StageInput& input) override {
    const auto run = [&](const std::string& in, const std::string& out) {
      std::vector<std::string> arguments = {absl::StrCat(input.validator.env), in, out};
      arguments.insert(arguments.end(), input.flags.begin(), input.flags.end());
      return server_.Run(arguments, input.limits);
    };
    return exchange_.Run(run, input, *this);
  }

  std::string PlainCommand(const PlainCall& call) const override {
    std::string command = "spirv-opt" + ValidatorArguments(call.validator);
    for (const std::string& flag : call.flags) absl::StrAppend(&command, " ", ShellWord(flag));
    return absl::StrCat(command, " ", call.in, " -o ", call.out);
  }

  Flags UsualFlags() const override { return flags_.empty() ? Flags{"-O"} : flags_; }

  Flags FlagsFor(const Test& test) const override {
    return flags_.empty() ? DrawPassList(test.seed, test.words, usual_) : flags_;
  }

  Flags Spelled(const Flags& flags) const override {
    Flags spelled;
    for (const std::string& flag : flags) {
      // Only a recipe is spelled out, since a pass's name omits its flag's argument.
      const Flags passes = PassesOf({flag}).value_or(Flags());
      if (passes.size() > 1 && PassesOf(passes).ok()) {
        spelled.insert(spelled.end(), passes.begin(), passes.end());
      } else {
        spelled.push_back(flag);
      }
    }
    return spelled;
  }

 private:
  Flags flags_;
  // The passes of -O.
  Flags usual_;
  Exchange exchange_;
  ForkServer server_{kChildMark};
};

absl::StatusOr<Target> Make(std::string_view flags, const proto::CampaignTarget&) {
  Flags split = absl::StrSplit(flags, absl::ByAnyChar(" ,"), absl::SkipEmpty());
  MORPH_RETURN_IF_ERROR(PassesOf(split).status());
  MORPH_ASSIGN_OR_RETURN(Exchange exchange, Exchange::Create());
  return Target(std::make_unique<Optimizer>(std::move(split), std::move(exchange)),
                {Freedoms::OfOptimizer()});
}

const RegisterTarget kTarget({
    .name = "spirv-opt",
    .usage = "spirv-opt[:FLAGS]",
    .summary = "the linked library (the default); without flags, also other lists of passes",
    .make = Make,
});

}  // namespace
}  // namespace morph::campaign
