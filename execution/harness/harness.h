// Puts a shader into a pipeline, so that a driver can compile or run it alone.

#ifndef EXECUTION_HARNESS_HARNESS_H_
#define EXECUTION_HARNESS_HARNESS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph {

// A BarePipeline that is only compiled, around a valid shader of any stage. The shader is not
// changed. The error is Unimplemented.
absl::StatusOr<TestCase> PipelineToCompile(const Shader& shader);

// A BarePipeline that runs a lone stage. An earlier stage feeds it from a table, and it copies its
// outputs there. The table is one more resource, after the lone stage's.
class Harness {
 public:
  // The error is Unimplemented if no driver can be made to run this case as the interpreter does.
  static absl::StatusOr<Harness> Around(const TestCase& lone);

  const TestCase& test_case() const { return case_; }
  // From the pipeline's outcome to the lone stage's.
  Outcome Unpack(Outcome outcome) const;
  // The other way. What is not observed is fragile.
  Outcome Pack(Outcome outcome) const;

 private:
  // A word of the table and the word of a port that it stands for, by their offsets in bytes.
  struct Link {
    uint32_t in_table;
    uint32_t resource;
    uint32_t in_port;
    // It counts only if the word of the table at that offset is above the row.
    std::optional<uint32_t> count;
    uint32_t row;
  };
  // A word of the table that says which vertex came first.
  struct Order {
    uint32_t in_table;
    uint32_t vertex;
  };

  TestCase case_;
  uint32_t table_ = 0;
  std::vector<Link> links_;
  std::vector<Order> orders_;
};

}  // namespace morph

#endif  // EXECUTION_HARNESS_HARNESS_H_
