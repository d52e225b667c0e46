// Generated programs as tests.

#ifndef CAMPAIGN_SOURCES_PROGRAMS_H_
#define CAMPAIGN_SOURCES_PROGRAMS_H_

#include <cstddef>
#include <optional>

#include "campaign/sources/test.h"
#include "generator/program.h"

namespace morph::campaign {

// With all its probes and inputs. Its steps are left out, since only a finding needs them.
Test TestOfProgram(const generator::ProgramOptions& options);

// The same program with other probes, on the same inputs or only on those of one row.
Test WithProbes(const Test& test, generator::Selection probes, std::optional<uint32_t> row = {});

// With the steps that add its probes to its origin, which is the empty shader.
Test WithSteps(Test test);

// A shader that any target should take, to learn what it prints and whether it is set up right.
Test PlainEmptyShader();
// The same, unless the profile refuses that one. Then it is a program's.
Test EmptyShaderFor(const generator::ProgramOptions& options);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SOURCES_PROGRAMS_H_
