#include "execution/process/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "execution/process/signals.h"

namespace morph {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::vector<std::string> Environment(std::map<std::string, std::string> variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    variables.insert(
        std::pair<std::string, std::string>(absl::StrSplit(*entry, absl::MaxSplits('=', 1))));
  }
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(absl::StrCat(name, "=", value));
  return entries;
}

// Gives an error number, or 0.
int Spawn(Launch& launch, int log, int lifeline, pid_t& pid) {
  // Above those that shell scripts redirect.
  constexpr int kLifelineInChild = 99;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (launch.input < 0) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  } else {
    posix_spawn_file_actions_adddup2(&actions, launch.input, STDIN_FILENO);
  }
  posix_spawn_file_actions_adddup2(&actions, launch.output < 0 ? log : launch.output,
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, lifeline, kLifelineInChild);
  if (!launch.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<std::string> environment = Environment(launch.variables);
  const int error = posix_spawnp(&pid, launch.arguments[0].c_str(), &actions, &attributes,
                                 Pointers(launch.arguments).data(), Pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

uint64_t ResidentBytes(pid_t group) {
  uint64_t total = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    pid_t pid = 0;
    if (!absl::SimpleAtoi(entry->path().filename().string(), &pid) || getpgid(pid) != group)
      continue;
    uint64_t size = 0, resident = 0;
    std::ifstream(entry->path() / "statm") >> size >> resident;
    total += resident * getpagesize();
  }
  return total;
}

bool HasEnded(pid_t pid) {
  // It is not reaped, so that its id still names its group.
  siginfo_t info = {};
  return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

}  // namespace

Ending EndingOf(int status) {
  if (WIFSIGNALED(status)) return {Ending::Kind::kSignalled, WTERMSIG(status)};
  return {Ending::Kind::kExited, WEXITSTATUS(status)};
}

std::string Describe(const Ending& ending, const Limits& limits) {
  switch (ending.kind) {
    case Ending::Kind::kExited:
      return absl::StrCat("exited with code ", ending.code);
    case Ending::Kind::kSignalled:
      return absl::StrCat("died of signal ", ending.code, " (", strsignal(ending.code), ")");
    case Ending::Kind::kTimedOut:
      return absl::StrCat("did not finish in ", absl::FormatDuration(limits.time));
    case Ending::Kind::kOutOfMemory:
      return absl::StrCat("used more than ", limits.memory >> 20, " MB of memory");
    case Ending::Kind::kInterrupted:
      break;
  }
  return "was interrupted";
}

absl::StatusOr<std::unique_ptr<Child>> Child::Start(Launch launch) {
  const auto failure = [&](int error) {
    return absl::InvalidArgumentError(absl::StrCat("cannot run ", launch.arguments[0], ": ",
                                                   std::generic_category().message(error)));
  };
  std::unique_ptr<Child> child(new Child());
  child->log_ = memfd_create("output", MFD_CLOEXEC);
  int ends[2];
  if (child->log_ < 0 || fcntl(child->log_, F_SETFL, O_APPEND) != 0 ||
      pipe2(ends, O_CLOEXEC) != 0) {
    return failure(errno);
  }
  child->lifeline_ = ends[1];
  const absl::Cleanup close_childs_end = [&] { close(ends[0]); };
  pid_t pid = 0;
  if (const int error = Spawn(launch, child->log_, ends[0], pid)) return failure(error);
  child->pid_ = pid;
  // The kernel now kills the group when our end of the pipe closes, even if we were killed.
  fcntl(ends[0], F_SETOWN, -pid);
  fcntl(ends[0], F_SETSIG, SIGKILL);
  fcntl(ends[0], F_SETFL, O_ASYNC);
  // A campaign may crash a target thousands of times.
  const rlimit no_core_files = {0, 0};
  prlimit(pid, RLIMIT_CORE, &no_core_files, nullptr);
  return child;
}

Child::~Child() {
  Stop();
  for (int descriptor : {log_, lifeline_}) {
    if (descriptor >= 0) close(descriptor);
  }
}

Ending Child::Stop() {
  int status = 0;
  if (const pid_t pid = std::exchange(pid_, 0)) {
    kill(-pid, SIGKILL);
    // It may have left its group.
    kill(pid, SIGKILL);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  }
  return EndingOf(status);
}

std::optional<Ending> Child::AwaitReadable(int descriptor, const Limits& limits) {
  constexpr absl::Duration kBetweenWeighings = absl::Milliseconds(100);
  const auto stop_as = [&](Ending::Kind kind) {
    Stop();
    return Ending{kind};
  };
  // A steady clock, so that neither a new date nor a suspended machine looks like a hang.
  const auto start = std::chrono::steady_clock::now();
  for (absl::Duration waited, next_weighing = kBetweenWeighings;;) {
    pollfd readable = {descriptor, POLLIN};
    const timespec nap =
        absl::ToTimespec(std::clamp(waited / 32, absl::Milliseconds(1), kBetweenWeighings));
    if (ppoll(&readable, 1, &nap, nullptr) > 0) return std::nullopt;
    if (HasEnded(pid_)) return Stop();
    waited = absl::FromChrono(std::chrono::steady_clock::now() - start);
    if (WasInterrupted()) return stop_as(Ending::Kind::kInterrupted);
    if (waited > limits.time) return stop_as(Ending::Kind::kTimedOut);
    if (waited < next_weighing) continue;
    next_weighing = waited + kBetweenWeighings;
    if (ResidentBytes(pid_) + lseek(log_, 0, SEEK_END) > limits.memory) {
      return stop_as(Ending::Kind::kOutOfMemory);
    }
  }
}

std::string Child::Output() const {
  constexpr off_t kKeptAtEachEnd = 4000;
  const auto read = [&](off_t start, off_t count) {
    std::string text(count, '\0');
    text.resize(std::max<ssize_t>(pread(log_, text.data(), count, start), 0));
    return text;
  };
  const off_t size = lseek(log_, 0, SEEK_END);
  std::string text = size <= 2 * kKeptAtEachEnd ? read(0, size)
                                                : read(0, kKeptAtEachEnd) + "\n[...]\n" +
                                                      read(size - kKeptAtEachEnd, kKeptAtEachEnd);
  absl::StripAsciiWhitespace(&text);
  return text;
}

void Child::ClearOutput() const { [[maybe_unused]] const int ignored = ftruncate(log_, 0); }

}  // namespace morph
