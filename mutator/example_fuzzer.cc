// A fuzz target to copy. Its compiler has two rules, and is not instrumented, so pairs of
// neighbouring opcodes stand in for its coverage. With PLANTED_BUG in the environment, one rule is
// wrong.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "core/ir/editor.h"
#include "core/ir/module.h"
#include "core/ir/validator.h"
#include "glog/logging.h"
#include "mutator/oracle.h"

namespace morph {
namespace {

constexpr size_t kOpcodes = 256;

// libFuzzer treats each byte of this section as a coverage counter.
[[gnu::used, gnu::retain,
  gnu::section("__libfuzzer_extra_counters")]] uint8_t pairs[kOpcodes][kOpcodes];

// It turns a > b into b < a. The bug is to lose the sign in doing so.
std::vector<uint32_t> Compile(const std::vector<uint32_t>& words) {
  static const bool has_bug = std::getenv("PLANTED_BUG") != nullptr;
  Module module = Module::Parse(words).value();
  EditListener nobody;
  for (Inst inst : module.instructions()) {
    pairs[static_cast<size_t>(inst.previous().opcode()) % kOpcodes]
         [static_cast<size_t>(inst.opcode()) % kOpcodes] = 1;
    if (!inst.Is(Op::OpSGreaterThan, Op::OpUGreaterThan)) continue;
    const Op less = inst.Is(Op::OpSGreaterThan) && !has_bug ? Op::OpSLessThan : Op::OpULessThan;
    Editor(module, nobody).Replace(inst, {less, inst.type_id(), 0, {inst.word(1), inst.word(0)}});
  }
  return module.Write();
}

}  // namespace
}  // namespace morph

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  if (words.empty()) return 0;
  std::memcpy(words.data(), data, words.size() * sizeof(uint32_t));
  // A folder of seeds may hold other files too.
  if (words.front() != spv::MagicNumber) return 0;

  const absl::Status validity = morph::InferTarget(words).status();
  CHECK(validity.ok()) << validity.message();
  const std::vector<uint32_t> output = morph::Compile(words);
  // Judging costs far more than mutating.
  if (output == words) return 0;
  const morph::Compilation compilation = morph::JudgeCompilation(words, output);
  CHECK(!compilation.is_bug()) << "miscompiled: " << compilation.details;
  return 0;
}
