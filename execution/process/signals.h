#ifndef EXECUTION_PROCESS_SIGNALS_H_
#define EXECUTION_PROCESS_SIGNALS_H_

namespace morph {

// What shells give for a program that Ctrl-C ended.
inline constexpr int kExitInterrupted = 130;

// While one exists, the first SIGINT or SIGTERM only sets WasInterrupted().
class InterruptionScope {
 public:
  InterruptionScope();
  InterruptionScope(const InterruptionScope&) = delete;
  ~InterruptionScope();
};

bool WasInterrupted();

// For a process that hosts a compiler: its crashes can then be told apart.
void PrintStackOnCrash();

}  // namespace morph

#endif  // EXECUTION_PROCESS_SIGNALS_H_
