// No bytes crash the module reader. Those of a valid module write back the same, and give a valid
// variant.

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/engine/fuzzer.h"
#include "core/io/module_file.h"
#include "testing/fuzzers/input_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto words = morph::ReadModuleFile(morph::InputFile(data, size));
  if (!words.ok()) return 0;
  absl::StatusOr<morph::Module> module = morph::Module::Parse(*words);
  const absl::StatusOr<morph::Target> target = morph::InferTarget(*words);
  if (!target.ok()) return 0;
  CHECK(module.ok()) << module.status();
  CHECK(module->Write() == *words);
  morph::Context context(*std::move(module), *target);
  morph::Fuzz(context, {.seed = size, .max_steps = 30});
  const absl::Status validity = morph::Validate(context.module().Write(), *target);
  CHECK(validity.ok()) << validity;
  return 0;
}
