// Programs under test. Each runs in a process group of its own, so that the user's Ctrl-C is not
// taken for its crash, and the whole group ends with the Child, or with this program however it
// dies.

#ifndef EXECUTION_PROCESS_CHILD_H_
#define EXECUTION_PROCESS_CHILD_H_

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace morph {

// As a program, it is the running one.
inline constexpr char kThisProgram[] = "/proc/self/exe";

struct Launch {
  // The program is first, and is sought on the PATH if it has no slash.
  std::vector<std::string> arguments;
  // They replace those of the same names in the environment.
  std::map<std::string, std::string> variables = {};
  // By default the current one.
  std::filesystem::path directory = {};
  // Its standard input. By default it has nothing to read.
  int input = -1;
  // Its standard output. By default that is kept with its errors, for Child::Output.
  int output = -1;
};

struct Limits {
  absl::Duration time = absl::Seconds(60);
  // Resident bytes of the whole group. A limit on address space would stop sanitized builds.
  uint64_t memory = uint64_t{4} << 30;
};

struct Ending {
  enum class Kind { kExited, kSignalled, kTimedOut, kOutOfMemory, kInterrupted };

  bool is_success() const { return kind == Kind::kExited && code == 0; }

  Kind kind;
  // The exit code or the signal.
  int code = 0;
};

// Of a status from waitpid.
Ending EndingOf(int status);

struct Finished {
  Ending ending;
  // As Child::Output gives it.
  std::string printed;
};

// Such as "died of signal 11 (Segmentation fault)".
std::string Describe(const Ending& ending, const Limits& limits);

class Child {
 public:
  static absl::StatusOr<std::unique_ptr<Child>> Start(Launch launch);
  Child(const Child&) = delete;
  ~Child();

  // Waits until it ends, or ends it at a limit or once WasInterrupted().
  Ending Await(const Limits& limits) { return *AwaitReadable(-1, limits); }
  // The same, but gives nothing as soon as the descriptor can be read.
  std::optional<Ending> AwaitReadable(int descriptor, const Limits& limits);
  // One that is already dying keeps its own ending.
  Ending Stop();

  // What it printed on both streams, without the middle if that is long.
  std::string Output() const;
  void ClearOutput() const;

 private:
  Child() = default;

  pid_t pid_ = 0;
  int log_ = -1;
  int lifeline_ = -1;
};

}  // namespace morph

#endif  // EXECUTION_PROCESS_CHILD_H_
