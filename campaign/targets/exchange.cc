#include <csignal>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "campaign/targets/kinds.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

proto::Failure FailureOf(const Ending& ending, const std::string& output) {
  if (ending.kind == Ending::Kind::kSignalled) return proto::CRASH;
  if (ending.kind != Ending::Kind::kExited) return proto::HANG;
  // A shell reports its child's signal so. Sanitizers and Rust exit as if in order.
  const bool is_signal = ending.code > 128 && ending.code <= 128 + SIGSYS;
  return is_signal || absl::StrContains(output, "Sanitizer:") ||
                 absl::StrContains(output, "panicked at")
             ? proto::CRASH
             : proto::REJECTION;
}

}  // namespace

absl::StatusOr<Response> Exchange::Run(const Launch& launch, const Request& request,
                                       bool emits) const {
  MORPH_RETURN_IF_ERROR(WriteFiles({{in(), ModuleBytes(request.words)}}));
  std::remove(out().c_str());
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Child> child, Child::Start(launch));
  const Ending ending = child->Await(request.limits);
  const auto without_folder = [&](std::string_view text) {
    return absl::StrReplaceAll(text, {{folder_->path().string() + "/", ""}});
  };
  Response response = {.output = without_folder(child->Output())};
  if (!ending.is_success()) {
    response.failure = FailureOf(ending, response.output);
    response.ending = Describe(ending, request.limits);
  } else if (emits) {
    absl::StatusOr<std::vector<uint32_t>> emitted = ReadModuleFile(out());
    if (emitted.ok()) {
      response.emitted = *std::move(emitted);
    } else if (absl::IsResourceExhausted(emitted.status())) {
      // The limit is ours, so the output may be right.
      response.is_unsupported = true;
      response.ending = without_folder(emitted.status().message());
    } else {
      response.failure = proto::INVALID_OUTPUT;
      response.ending = without_folder(emitted.status().message());
    }
  }
  // A full disk would make any program fail.
  if (response.failure) MORPH_RETURN_IF_ERROR(WriteFiles({{out(), ModuleBytes(request.words)}}));
  return response;
}

}  // namespace morph::campaign
