// It exits at once and throws nothing: streams would swallow std::bad_alloc, and leave their text
// cut short.

#include "tools/out_of_memory.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>
#include <system_error>

namespace morph {
namespace {

constexpr int kExitOutOfMemory = 6;

[[noreturn]] void Exit(const char* message) {
  // Other threads that run out wait here, so the message is printed once.
  static std::mutex mutex;
  mutex.lock();
  std::fflush(stdout);
  std::fputs(message, stderr);
  std::_Exit(kExitOutOfMemory);
}

bool IsFailureToStartAThread(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const std::system_error& error) {
    return error.code() == std::errc::resource_unavailable_try_again;
  } catch (...) {
    return false;
  }
}

}  // namespace

void ExitWhenMemoryRunsOut() {
  std::set_new_handler([] { Exit("error: out of memory\n"); });
  static const std::terminate_handler usual_handler = std::get_terminate();
  std::set_terminate([] {
    if (std::current_exception() && IsFailureToStartAThread(std::current_exception())) {
      Exit("error: out of memory for another thread, or of threads; try fewer --jobs\n");
    }
    usual_handler();
  });
}

}  // namespace morph
