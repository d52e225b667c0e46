#include "execution/vulkan/relay.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "execution/process/scratch_folder.h"
#include "execution/vulkan/channel.h"
#include "execution/vulkan/driver_process.h"

namespace morph::vulkan {
namespace {

constexpr std::string_view kFlag = "--serve-driver";
// The relay's first line is this and its checksum. A login shell may print other lines before it.
constexpr std::string_view kHello = "spirv-morph driver relay ";
constexpr size_t kLongestBanner = 1 << 16;
constexpr Limits kLoginLimits = {.time = absl::Minutes(1)};
// On top of the driver's own limit, which the relay keeps.
constexpr absl::Duration kTravelTime = absl::Seconds(30);

proto::RelayReply Serve(const proto::RelayRequest& request, DriverHost& host) {
  absl::StatusOr<Answer> answer = Answer();
  if (request.has_start()) {
    answer = host.Start(request.start());
  } else if (request.has_ask()) {
    answer = host.Ask(request.ask(), {absl::Nanoseconds(request.nanoseconds()), request.memory()});
  } else {
    host.Stop();
  }
  proto::RelayReply reply;
  reply.set_code(answer.status().raw_code());
  reply.set_message(answer.status().message());
  if (!answer.ok()) return reply;
  reply.set_answer(std::move(answer->bytes));
  reply.set_printed(std::move(answer->printed));
  return reply;
}

// So any program that can run a driver can be the relay. glibc gives constructors main's arguments.
[[gnu::constructor]] void BecomeRelayIfAsked(int count, char** arguments) {
  if (count != 2 || arguments[1] != kFlag) return;
  dprintf(STDOUT_FILENO, "%s%s\n", std::string(kHello).c_str(), SourcesChecksum());
  DriverProcess process;
  for (proto::RelayRequest request;;) {
    const absl::StatusOr<std::string> bytes = Receive(STDIN_FILENO);
    if (absl::IsDataLoss(bytes.status())) std::fputs("a request was damaged on its way\n", stderr);
    if (!bytes.ok() || !request.ParseFromString(*bytes)) break;
    if (!Send(STDOUT_FILENO, Serve(request, process).SerializeAsString()).ok()) break;
  }
  process.Stop();
  _exit(0);
}

// The connection outlasts the driver's processes, and is made again if it breaks.
class RelayedHost final : public DriverHost {
 public:
  RelayedHost(std::string command, std::filesystem::path directory)
      : command_(std::move(command)), directory_(std::move(directory)) {}
  ~RelayedHost() override { Disconnect(); }

  absl::StatusOr<Answer> Start(const proto::DriverChoice& choice) override {
    if (prefix_ == nullptr) MORPH_RETURN_IF_ERROR(Connect());
    proto::RelayRequest request;
    *request.mutable_start() = choice;
    return Call(request, kStartLimits.time);
  }

  absl::StatusOr<Answer> Ask(std::string_view bytes, const Limits& limits) override {
    proto::RelayRequest request;
    request.set_ask(bytes);
    request.set_nanoseconds(absl::ToInt64Nanoseconds(limits.time));
    request.set_memory(limits.memory);
    return Call(request, limits.time);
  }

  void Stop() override { Call({}, absl::ZeroDuration()).IgnoreError(); }

 private:
  absl::Status Connect() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
      return Broken(std::generic_category().message(errno));
    }
    socket_ = ends[0];
    absl::StatusOr<std::unique_ptr<Child>> child =
        Child::Start({{"/bin/sh", "-c", command_}, {}, directory_, ends[1], ends[1]});
    close(ends[1]);
    if (!child.ok()) return Broken(child.status().message());
    prefix_ = *std::move(child);
    MORPH_ASSIGN_OR_RETURN(const std::string checksum, ReadHello());
    if (checksum.ends_with('\r')) {
      return Broken("it goes through a terminal, which changes bytes; give ssh or adb shell -T");
    }
    if (checksum != SourcesChecksum()) {
      return Broken("the program on the other side is another version of spirv-morph");
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> ReadHello() {
    std::string text;
    std::optional<Ending> ending;
    for (char next = 0; text.size() < kLongestBanner; text += next) {
      ending = prefix_->AwaitReadable(socket_, kLoginLimits);
      if (ending || recv(socket_, &next, 1, 0) != 1) break;
      const size_t hello = next == '\n' ? text.rfind(kHello) : std::string::npos;
      if (hello != std::string::npos) return text.substr(hello + kHello.size());
    }
    constexpr size_t kShown = 1000;
    const std::string_view shown = absl::StripAsciiWhitespace(text).substr(0, kShown);
    return Broken(absl::StrCat(
        "spirv-morph did not answer, and the prefix ",
        text.size() < kLongestBanner ? HowItEnded(ending, kLoginLimits) : "prints without end",
        ". If the program has another path on that side, end the prefix "
        "with that path and ",
        kFlag, shown.empty() ? "" : "\n", shown));
  }

  absl::StatusOr<Answer> Call(const proto::RelayRequest& request, absl::Duration time) {
    if (prefix_ == nullptr) return Broken("it is closed");
    const Limits limits = {.time = time + kTravelTime, .memory = UINT64_MAX};
    prefix_->ClearOutput();
    std::optional<Ending> ending;
    absl::StatusOr<std::string> bytes;
    if (const absl::Status sent = Send(socket_, request.SerializeAsString(), limits.time);
        !sent.ok()) {
      bytes = sent;
    } else if (ending = prefix_->AwaitReadable(socket_, limits); !ending) {
      bytes = Receive(socket_, limits.time);
    }
    if (ending || absl::IsUnavailable(bytes.status())) {
      return Broken("the prefix " + HowItEnded(ending, limits));
    }
    if (!bytes.ok()) return Broken(bytes.status().message());
    proto::RelayReply reply;
    if (!reply.ParseFromString(*bytes)) return Broken("its answer makes no sense");
    MORPH_RETURN_IF_ERROR(
        absl::Status(static_cast<absl::StatusCode>(reply.code()), reply.message()));
    return Answer{std::move(*reply.mutable_answer()), reply.printed()};
  }

  // Without an ending it has closed its output, and may yet say why.
  std::string HowItEnded(std::optional<Ending> ending, const Limits& limits) {
    if (ending) return Describe(*ending, limits);
    ending = prefix_->Await({.time = absl::Seconds(1)});
    return ending->kind == Ending::Kind::kTimedOut ? "closed its output"
                                                   : Describe(*ending, limits);
  }

  absl::Status Broken(std::string_view reason) {
    const std::string printed = prefix_ == nullptr ? "" : prefix_->Output();
    Disconnect();
    return absl::UnavailableError(absl::StrCat("the connection through the driver prefix failed: ",
                                               reason, printed.empty() ? "" : "\n", printed));
  }

  void Disconnect() {
    if (socket_ >= 0) close(std::exchange(socket_, -1));
    prefix_.reset();
  }

  const std::string command_;
  const std::filesystem::path directory_;
  int socket_ = -1;
  std::unique_ptr<Child> prefix_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<DriverHost>> HostBehind(std::string_view prefix,
                                                       const std::filesystem::path& directory) {
  std::string command(absl::StripAsciiWhitespace(prefix));
  if (!absl::StrContains(prefix, kFlag)) {
    std::error_code ignored;
    const std::string program = std::filesystem::read_symlink(kThisProgram, ignored);
    // ssh and adb hand their arguments to a second shell, and env does not, so no quoting suits
    // all.
    if (program.empty() || !std::ranges::all_of(program, IsPlainInShell)) {
      return absl::InvalidArgumentError(
          absl::StrCat("this program's path, '", program, "', needs quoting, so end the driver ",
                       "prefix with the program on the other side and ", kFlag));
    }
    absl::StrAppend(&command, " ", program, " ", kFlag);
  }
  return std::make_unique<RelayedHost>(std::move(command), directory);
}

}  // namespace morph::vulkan
