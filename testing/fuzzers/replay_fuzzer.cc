// No sequence or facts file crashes its reader or a replay, or gives an invalid module. A sequence
// is replayed on the bundled example that it was made from.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>

#include "absl/base/no_destructor.h"
#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/facts_file.h"
#include "examples/bundled.h"
#include "testing/fuzzers/input_file.h"

namespace morph {
namespace {

// The example with that checksum, or else the first.
Context ExampleWith(uint32_t checksum,
                    const google::protobuf::RepeatedPtrField<proto::Fact>& facts) {
  static const absl::NoDestructor examples([] {
    std::map<uint32_t, Context> all;
    for (const Example& example : BundledExamples()) {
      all.try_emplace(ModuleChecksum(example.words), Module::Parse(example.words).value(),
                      InferTarget(example.words).value());
    }
    return all;
  }());
  Context context =
      examples->contains(checksum) ? examples->at(checksum) : examples->begin()->second;
  for (const proto::Fact& fact : facts) context.facts().Add(context.module(), fact).IgnoreError();
  return context;
}

void CheckValid(const Context& context) {
  const absl::Status validity = Validate(context.module().Write(), context.target());
  CHECK(validity.ok()) << validity;
}

void TryFile(const std::filesystem::path& path) {
  if (const auto sequence = ReadSequenceFile(path); sequence.ok()) {
    Context context =
        ExampleWith(sequence->provenance().input_checksum(), sequence->provenance().fact());
    if (Replay(context, *sequence).ok()) CheckValid(context);
  } else if (const auto facts = ReadFactsFile(path); facts.ok()) {
    Context context = ExampleWith(0, facts->fact());
    Fuzz(context, {.seed = 1, .max_steps = 50});
    CheckValid(context);
  }
}

}  // namespace
}  // namespace morph

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  morph::TryFile(morph::InputFile(data, size));
  return 0;
}
