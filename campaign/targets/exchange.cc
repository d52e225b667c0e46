#include "campaign/targets/exchange.h"

#include <csignal>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

// A shell reports its child's signal as an exit code.
Ending BehindAnyShell(Ending ending) {
  constexpr int kSignalBase = 128;
  const bool is_signal = ending.kind == Ending::Kind::kExited && ending.code > kSignalBase &&
                         ending.code <= kSignalBase + SIGSYS;
  return is_signal ? Ending{Ending::Kind::kSignalled, ending.code - kSignalBase} : ending;
}

proto::Failure FailureOf(const Ending& ending, const std::string& printed) {
  if (ending.kind == Ending::Kind::kSignalled) return proto::CRASH;
  if (ending.kind != Ending::Kind::kExited) return proto::HANG;
  // Sanitizers and Rust exit as if in order.
  return absl::StrContains(printed, "Sanitizer:") || absl::StrContains(printed, "panicked at")
             ? proto::CRASH
             : proto::REJECTION;
}

}  // namespace

absl::StatusOr<Exchange> Exchange::Create() {
  MORPH_ASSIGN_OR_RETURN(std::unique_ptr<ScratchFolder> folder, ScratchFolder::Create());
  return Exchange(std::move(folder));
}

absl::StatusOr<StageOutput> Exchange::Run(Program run, const StageInput& input,
                                          const Stage& stage) const {
  const std::string in = folder_->path() / ("in." + (input.text ? input.text->extension : "spv"));
  const std::string out = folder_->path() / ("out." + stage.extension());
  MORPH_RETURN_IF_ERROR(
      WriteFiles({{in, input.text ? input.text->bytes : ModuleBytes(input.words)}}));
  std::remove(out.c_str());
  MORPH_ASSIGN_OR_RETURN(const Finished finished, run(in, out));
  const Ending ending = BehindAnyShell(finished.ending);
  const auto without_folder = [&](std::string_view text) {
    return absl::StrReplaceAll(text, {{folder_->path().string() + "/", ""}});
  };
  StageOutput output = {.printed = without_folder(finished.printed)};
  if (!ending.is_success()) {
    output.failure = FailureOf(ending, output.printed);
    output.ending = Describe(ending, input.limits);
  } else if (stage.product() == Product::kText) {
    absl::StatusOr<std::string> emitted = ReadFile(out);
    output.ending = without_folder(emitted.status().message());
    if (emitted.ok()) {
      output.text = {stage.extension(), *std::move(emitted)};
    } else {
      output.failure = proto::REJECTION;
    }
  } else if (stage.product() == Product::kModule) {
    absl::StatusOr<Words> emitted = ReadModuleFile(out);
    output.ending = without_folder(emitted.status().message());
    // The limit on a module's size is ours, so such an output may be right.
    output.is_unsupported = absl::IsResourceExhausted(emitted.status());
    if (emitted.ok()) {
      output.module = *std::move(emitted);
    } else if (!output.is_unsupported) {
      output.failure = proto::INVALID_OUTPUT;
    }
  }
  // A full disk would make any program fail.
  if (output.failure) MORPH_RETURN_IF_ERROR(WriteFiles({{out, ModuleBytes(input.words)}}));
  return output;
}

StageOutput AsUnsupported(StageOutput refusal) {
  const std::string_view printed = absl::StripAsciiWhitespace(refusal.printed);
  if (!printed.empty()) refusal.ending = printed.substr(printed.rfind('\n') + 1);
  refusal.failure.reset();
  refusal.is_unsupported = true;
  return refusal;
}

}  // namespace morph::campaign
