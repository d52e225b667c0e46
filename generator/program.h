// A generated program: an empty shader, and the probes that are linked into it.

#ifndef GENERATOR_PROGRAM_H_
#define GENERATOR_PROGRAM_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/engine/recording.h"
#include "execution/test_case.h"
#include "generator/generator.h"

namespace morph {
class ProfileChecker;
}

namespace morph::generator {

struct ProgramOptions {
  uint64_t seed = 0;
  Support support = {};
  // If empty, the seed draws a few of all.
  std::vector<const Generator*> generators = {};
  // About how many instructions its functions have.
  uint32_t size = 10000;
  // If it is not null, the program keeps to it. OptionsOf() sees to it that one can.
  std::shared_ptr<const ProfileChecker> profile = {};
  // No seed draws these, which cannot keep to the profile.
  std::vector<const Generator*> left_out = {};
  // How often features and generators are drawn, until the profile takes one of their probes.
  uint32_t most_draws = 1000;
};

// Indices of a program's probes, in order.
using Selection = std::vector<uint32_t>;

class Program {
 public:
  // The same options give the same program on any machine.
  explicit Program(const ProgramOptions& options);

  const Features& features() const { return features_; }
  const std::vector<Probe>& probes() const { return probes_; }
  Selection all() const;
  // It is valid for these options, with any of its probes.
  static Target validator() { return {.env = SPV_ENV_VULKAN_1_3}; }
  const std::vector<uint32_t>& empty_shader() const { return empty_shader_; }

  // The program with only those probes, which keep their slots.
  std::vector<uint32_t> Link(const Selection& selection) const;
  // The steps that make the same words of the empty shader.
  Recording Steps(const Selection& selection) const;
  // One for each run, with that module. If a row is given there is one run, with its inputs in
  // every row.
  std::vector<TestCase> Inputs(const Selection& selection, std::optional<uint32_t> row = {}) const;

  // The probe that writes a byte of a resource of those cases.
  std::optional<uint32_t> WriterOf(const TestCase& test_case, uint32_t resource,
                                   uint64_t offset) const;

 private:
  Context EmptyContext() const;
  void Generate(const ProgramOptions& options, Random& random);
  bool AddProbe(const Generator& generator, const ProfileChecker* profile, Random& random);
  uint32_t words_per_slot() const { return features_.rows_are == Rows::kRuns ? 1 : features_.rows; }
  TestCase InputsOfRun(const Selection& selection, const std::vector<uint32_t>& rows) const;

  uint64_t seed_;
  uint32_t attempts_ = 0;
  Features features_;
  std::vector<uint32_t> empty_shader_;
  std::optional<Module> empty_module_;
  UsedSlots used_;
  std::vector<Probe> probes_;
};

}  // namespace morph::generator

#endif  // GENERATOR_PROGRAM_H_
