// Calls a function in a fork of this process, so that a crash in it is only an error. The fork
// lasts from call to call, and so keeps its caches.

#ifndef CORE_IO_WORKER_H_
#define CORE_IO_WORKER_H_

#include <sys/types.h>

#include <functional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace morph {

// A call may fork, so no other thread may hold a lock that the function needs.
class Worker {
 public:
  using Function = std::function<std::string(const std::string&)>;

  Worker(Function function, int cpu_seconds_per_call)
      : function_(std::move(function)), cpu_seconds_(cpu_seconds_per_call) {}
  Worker(const Worker&) = delete;
  ~Worker() { Stop(); }

  // An error says what the fork did, such as "crashed (Segmentation fault)".
  absl::StatusOr<std::string> Call(const std::string& request);

 private:
  absl::Status Start();
  [[noreturn]] void Serve(int socket) const;
  // Gives the fork's status from waitpid.
  int Stop();

  const Function function_;
  const int cpu_seconds_;
  pid_t pid_ = 0;
  int socket_ = -1;
};

}  // namespace morph

#endif  // CORE_IO_WORKER_H_
