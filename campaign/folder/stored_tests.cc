#include "campaign/folder/stored_tests.h"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "campaign/sources/originals.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "execution/case_check.h"
#include "execution/stored_case.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

// Other inputs would not show the fault, and it would then be called fixed.
bool NeedsInputs(const proto::Finding& finding) {
  return finding.needs_inputs() || finding.verdict() == proto::WRONG_RESULT ||
         (finding.reproducer().empty() && finding.target().name().starts_with("vulkan"));
}

absl::StatusOr<TestCase> DecodeValidCase(std::string_view bytes, proto::ValidatorFlags flags) {
  // A case's other shader may be valid only for another environment.
  flags.clear_target_env();
  MORPH_ASSIGN_OR_RETURN(TestCase test_case, DecodeCase(bytes));
  for (const Shader& shader : test_case.shaders) {
    MORPH_RETURN_IF_ERROR(ValidatorFor(shader.words, flags).status());
  }
  MORPH_RETURN_IF_ERROR(CheckInterpreterCase(test_case).status());
  return test_case;
}

absl::StatusOr<TestCase> ReadCase(const fs::path& path, const proto::ValidatorFlags& flags) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  absl::StatusOr<TestCase> test_case = DecodeValidCase(bytes, flags);
  return test_case.ok() ? test_case : FileError(path, test_case.status().message());
}

}  // namespace

absl::StatusOr<StoredTests> ReadStoredTests(const fs::path& its_folder,
                                            const proto::Finding& finding) {
  std::vector<TestCase> inputs;
  if (NeedsInputs(finding)) {
    MORPH_ASSIGN_OR_RETURN(inputs.emplace_back(),
                           ReadCase(its_folder / "inputs.case", finding.validator()));
  }
  MORPH_ASSIGN_OR_RETURN(Words words, ReadOwnModuleFile(its_folder / "original.spv"));
  MORPH_ASSIGN_OR_RETURN(const proto::FactSequence facts,
                         ReadFactsFile(its_folder / "original.facts"));
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Original> original,
                         Original::Create(its_folder / "original.spv", std::move(words),
                                          finding.validator(), facts, std::move(inputs)));
  StoredTests tests = {original->AsTest(), original->AsTest(), {}};
  // A program's inputs hold the program, and its origin computes nothing.
  if (finding.modules_size() > 0 && finding.modules(0) == kGeneratedProgram) {
    if (NeedsInputs(finding)) {
      tests.original = WithOwnReference(tests.original, tests.original.words);
    } else {
      tests.variant = TestOf(Words(), tests.original.validator);
    }
  }
  MORPH_ASSIGN_OR_RETURN(tests.variant.words, ReadOwnModuleFile(its_folder / "variant.spv"));
  tests.variant.is_mutant = finding.mutate();
  if (finding.reduced_instructions() == 0) return tests;

  MORPH_ASSIGN_OR_RETURN(Words reduced, ReadOwnModuleFile(its_folder / "reduced.spv"));
  if (reduced == tests.variant.words) return tests;
  tests.reduced = TestOf(std::move(reduced), tests.original.validator);
  if (NeedsInputs(finding)) {
    MORPH_ASSIGN_OR_RETURN(TestCase test_case,
                           ReadCase(its_folder / "reduced.case", finding.validator()));
    tests.reduced->expectation = std::make_shared<Expectation>(std::vector{std::move(test_case)});
  }
  return tests;
}

absl::StatusOr<Test> ReducedTestOf(const proto::Finding& finding, std::string_view module,
                                   std::string_view inputs) {
  MORPH_ASSIGN_OR_RETURN(Words words, ModuleWords(module));
  MORPH_ASSIGN_OR_RETURN(const ValidatorOptions validator,
                         ValidatorFor(words, finding.validator()));
  if (!finding.needs_inputs()) return TestOf(std::move(words), validator);
  MORPH_ASSIGN_OR_RETURN(const TestCase stored, DecodeValidCase(inputs, finding.validator()));
  TestCase test_case = WithModule(stored, words);
  MORPH_RETURN_IF_ERROR(CheckInterpreterCase(test_case).status());
  return TestOf(std::move(test_case), validator);
}

}  // namespace morph::campaign
