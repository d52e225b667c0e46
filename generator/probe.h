// A probe is a little code that reads its own slots of the input and writes its own slots of the
// output. No probe depends on another, so a program with any subset of them is still defined.

#ifndef GENERATOR_PROBE_H_
#define GENERATOR_PROBE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/engine/random.h"
#include "execution/test_case.h"
#include "generator/builder.h"
#include "generator/features.h"

namespace morph::generator {

// A buffer that only one probe uses, or the push constants.
struct OwnBuffer {
  spv::StorageClass storage;
  uint32_t binding;
  // For each row.
  std::vector<Bytes> contents;
};

struct Generator;

struct Probe {
  const Generator* generator;
  // The empty shader with only this probe.
  Module module;
  // Its slots of the input are from `first_input` on. They hold a word for each row.
  uint32_t first_input = 0;
  std::vector<std::vector<uint32_t>> inputs = {};
  uint32_t first_output = 0;
  uint32_t outputs = 0;
  std::vector<OwnBuffer> buffers = {};
  std::map<uint32_t, Bytes> specialization = {};
  // Its place in the table of aims, if it has one.
  std::optional<uint32_t> aim = {};
};

// What the probes so far have taken.
struct UsedSlots {
  uint32_t inputs = 0;
  uint32_t outputs = 0;
  uint32_t bindings = kOutputBinding + 1;
  uint32_t spec_ids = 0;
  bool has_push_constants = false;
  // In scalars.
  uint32_t workgroup_memory = 0;
  uint32_t invocation_memory = 0;
};

// What a generator writes a probe with.
class ProbeBuilder : public Builder {
 public:
  // It is that attempt at a probe for the program of that seed.
  ProbeBuilder(const Module& empty_shader, const Features& features, const UsedSlots& used,
               Random& random, uint64_t seed, uint32_t attempt);

  const Features& features() const { return features_; }
  // Never draw twice in one argument list, whose order of evaluation is unspecified. Emitting
  // twice in one is as bad, except within braces.
  Random& random() { return random_; }
  // Gives the same draws for every probe of a program, and others for another `topic`. A shape that
  // crashes a compiler would spoil every program, unless some programs had none of it.
  Random ProgramRandom(uint32_t topic) const {
    return Random(Random(Random(seed_).Bits() + topic + 1).Bits());
  }
  // It counts up within a program, from a start that the seed gives.
  uint64_t serial() const { return (seed_ << 12) + attempt_; }

  // A scalar or vector that is loaded from the input here, so no compiler knows it. `bits` gives
  // each lane for each row. A 16-bit float must not be a denormal.
  Inst Hidden(Type type, absl::FunctionRef<uint64_t(uint32_t row, uint32_t lane)> bits);
  // The same in two steps, for a generator that chooses the inputs once it has seen the code.
  Inst LoadInput(Type type);
  void SetInput(Inst loaded, absl::FunctionRef<uint64_t(uint32_t row, uint32_t lane)> bits);
  // One of any type, with the bits from DrawInput, but for floats, which are whole numbers
  // from -8 to 8 so that arithmetic on them is exact.
  Inst Hidden(Type type);
  // An integer that is less than the bound.
  Inst HiddenBelow(Type type, uint32_t bound);

  // Writes every scalar of the value to a new slot of the output. In a loop the last write stays.
  void Observe(Inst value);
  // The 32-bit words that Observe writes for a scalar.
  SmallVector<Inst> ToWords(Inst scalar);
  // A pointer to this row's word in a new slot, which holds kUnwritten at first.
  Inst OutputWord();
  static constexpr uint32_t kUnwritten = 0x5EED5EED;

  // The index of the row, worked out here. For Rows::kRuns it is the constant 0.
  Inst Row();
  // An Input variable.
  Inst BuiltIn(spv::BuiltIn built_in, Type type);

  // A pointer to this row's own object in a new StorageBuffer or Uniform block, or to the
  // PushConstant block's member. The type has its layout, but is no Block; `size` is a multiple
  // of 16. A storage buffer is an output too, and in SPIR-V 1.0 is a Uniform BufferBlock. Null if
  // the program has no room for it, or if rows would share push constants.
  Inst Buffer(spv::StorageClass storage, Type type, uint32_t size,
              absl::FunctionRef<Bytes(uint32_t row)> contents);
  // A 32-bit or bool specialization constant that the test sets to `value`. A compiler may freeze
  // it, so the probe must be defined with either.
  Inst Specialized(Type type, uint32_t default_value, uint32_t value);

  void Aim(uint32_t aim) { aim_ = aim; }

  // Nothing if the program has no memory left for its variables.
  std::optional<Probe> Finish(const Generator& generator, UsedSlots& used) &&;

 private:
  Inst Word(Inst buffer, uint32_t slot);
  Inst FromWords(Type scalar, absl::FunctionRef<Inst()> next_word);

  const Features& features_;
  const UsedSlots before_;
  UsedSlots used_;
  Random& random_;
  uint64_t seed_;
  uint32_t attempt_;
  Inst in_, out_;
  // As it was last worked out, to be used again where it is certainly available.
  Inst row_;
  std::map<spv::BuiltIn, Inst> built_ins_;
  std::vector<std::vector<uint32_t>> inputs_;
  // Where in those each loaded value starts.
  std::map<Id, size_t> first_slots_;
  std::vector<OwnBuffer> buffers_;
  std::map<uint32_t, Bytes> specialization_;
  std::optional<uint32_t> aim_;
};

}  // namespace morph::generator

#endif  // GENERATOR_PROBE_H_
