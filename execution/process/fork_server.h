// Runs a function of this program in a fresh process each time. The program is started once, and
// forks for each run, since loading its libraries takes far longer than most runs do.

#ifndef EXECUTION_PROCESS_FORK_SERVER_H_
#define EXECUTION_PROCESS_FORK_SERVER_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/process/child.h"

namespace morph {

// Use one for each thread.
class ForkServer {
 public:
  // It gives the exit code.
  using Main = int (*)(const std::vector<std::string>& arguments);

  // Call it before main(). In the process that a server with this mark has started, it never
  // returns.
  static void ServeIfMarked(const char* mark, Main main);

  // The mark is the name of an environment variable.
  explicit ForkServer(std::string mark) : mark_(std::move(mark)) {}
  ForkServer(const ForkServer&) = delete;
  ~ForkServer() { Stop(); }

  // An error is the server's own, and says nothing of the function.
  absl::StatusOr<Finished> Run(const std::vector<std::string>& arguments, const Limits& limits);

 private:
  absl::Status Start();
  void Stop();
  absl::StatusOr<Finished> Ask(const std::string& request, const Limits& limits);

  std::string mark_;
  std::unique_ptr<Child> server_;
  int socket_ = -1;
};

}  // namespace morph

#endif  // EXECUTION_PROCESS_FORK_SERVER_H_
