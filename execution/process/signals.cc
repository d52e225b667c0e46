#include "execution/process/signals.h"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace morph {
namespace {

std::atomic<bool> was_interrupted = false;

void HandleOnce(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(signal, &action, nullptr);
}

// Unlike a symbolizer, this gives an offset in its library for a function that has no symbol.
void PrintStack(int signal) {
  std::array<void*, 16> frames;
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
  std::raise(signal);
}

}  // namespace

InterruptionScope::InterruptionScope() {
  for (int signal : {SIGINT, SIGTERM}) HandleOnce(signal, [](int) { was_interrupted = true; });
}

InterruptionScope::~InterruptionScope() {
  for (int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  was_interrupted = false;
}

bool WasInterrupted() { return was_interrupted; }

void PrintStackOnCrash() {
  // The first call loads a library, which a signal handler must not.
  void* frame = nullptr;
  backtrace(&frame, 1);
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    HandleOnce(signal, PrintStack);
}

}  // namespace morph
