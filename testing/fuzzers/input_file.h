#ifndef TESTING_FUZZERS_INPUT_FILE_H_
#define TESTING_FUZZERS_INPUT_FILE_H_

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "glog/logging.h"

namespace morph {

// A file in memory that holds these bytes until the next call, since the readers take paths.
inline std::filesystem::path InputFile(const uint8_t* data, size_t size) {
  static const int descriptor = memfd_create("input", 0);
  CHECK(ftruncate(descriptor, 0) == 0 &&
        pwrite(descriptor, data, size, 0) == static_cast<ssize_t>(size));
  return absl::StrCat("/proc/self/fd/", descriptor);
}

}  // namespace morph

#endif  // TESTING_FUZZERS_INPUT_FILE_H_
