// What running a test case gives.

#ifndef EXECUTION_OUTCOME_H_
#define EXECUTION_OUTCOME_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "execution/test_case.h"

namespace morph {

// How far a conformant driver must agree on a byte.
enum class Certainty : uint8_t {
  kCertain,
  // It hangs on a rounding, on the order of invocations, or on another choice left to drivers.
  kFragile,
  kUndefined,
};

// A float, or a normalised texel component, that a conformant driver may compute differently.
struct Tolerance {
  // One component.
  Format format;
  // The largest absolute difference allowed. In a packed texel, that of each channel's bits.
  double error = 0;
  // Unless it is 0, a driver's value is also a multiple of this.
  double step = 0;
};

// A resource after the run. Only the interpreter fills in more than its bytes.
struct Output {
  Bytes bytes;
  // One for each byte, or empty if all are certain.
  std::vector<Certainty> certainty;
  // By byte offset. Certain bytes that no entry covers must match exactly.
  std::map<uint32_t, Tolerance> tolerances;
  // If they are asked for: why bytes are fragile or undefined, each by the first that it explains.
  std::map<uint32_t, std::string> causes;
};

struct Overrun {
  uint32_t resource;
  // How many bytes it would have needed.
  uint64_t size;
};

struct Outcome {
  enum class Kind {
    kFinished,
    // The case does not fit its shaders: a binding is missing, say.
    kBadCase,
    kUnsupported,
    // From the interpreter only.
    kUndefinedBehaviour,
    kOutOfSteps,
    // From a driver only.
    kRejected,
    kCrashed,
    // Or it used too much memory.
    kTimedOut,
  };

  Kind kind = Kind::kFinished;
  // Unless finished: what happened, and where.
  std::string message;
  // If finished: one for each of TestCase::resources.
  std::vector<Output> outputs;
  // The instructions that the interpreter ran.
  uint64_t steps = 0;
  // The invocations that it started, of every stage.
  uint64_t invocations = 0;
  // Whether a fragile value decided a branch or an address, or whether an operation is defined. A
  // correct compiler's output may then have undefined behaviour that this run did not meet.
  bool took_fragile_branch = false;
  // Whether an invocation ran OpKill, which Vulkan lets a driver take for a demotion.
  bool has_killed = false;
  bool has_demoted = false;
  // Whether a driver that cannot run the case has at least compiled its shader.
  bool was_compiled = false;
  // Whether the undefined behaviour is a data race.
  bool is_data_race = false;
  // Whether it is that an undefined value decides a branch, an address or the like.
  bool is_decided_by_undefined_value = false;
  // If causes are asked for: whether any instruction had an undefined operand.
  bool uses_undefined_values = false;
  // Invocations wrote the same value to one place, which would be a race if the values differed.
  bool has_equal_writes = false;
  // If it is an access past the end of a buffer.
  std::optional<Overrun> overrun;
  // If they are asked for: by id, the first bits of each scalar or vector that the compute or
  // fragment shader had.
  std::map<uint32_t, std::vector<uint64_t>> values;
  // If they are asked for: by label, how often the last shader entered each block that it reached.
  std::map<uint32_t, uint64_t> block_counts;
};

class Executor {
 public:
  virtual ~Executor() = default;

  // The case's shaders must be valid.
  virtual Outcome Run(const TestCase& test_case) = 0;
};

}  // namespace morph

#endif  // EXECUTION_OUTCOME_H_
