// A fuzz target to copy. In place of a compiler it has the validator, so it stops if it is ever
// given an invalid module. That library is not instrumented, so pairs of neighbouring opcodes stand
// in for its coverage.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/ir/module.h"
#include "core/ir/validator.h"
#include "glog/logging.h"

namespace {

constexpr size_t kOpcodes = 256;

// libFuzzer treats each byte of this section as a coverage counter.
[[gnu::used, gnu::retain,
  gnu::section("__libfuzzer_extra_counters")]] uint8_t pairs[kOpcodes][kOpcodes];

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  if (words.empty()) return 0;
  std::memcpy(words.data(), data, words.size() * sizeof(uint32_t));
  // A folder of seeds may hold other files too.
  if (words.front() != spv::MagicNumber) return 0;

  const absl::Status validity = morph::InferTarget(words).status();
  CHECK(validity.ok()) << validity.message();
  const morph::Module module = morph::Module::Parse(words).value();
  for (morph::Inst inst : module.instructions()) {
    pairs[static_cast<size_t>(inst.previous().opcode()) % kOpcodes]
         [static_cast<size_t>(inst.opcode()) % kOpcodes] = 1;
  }
  return 0;
}
