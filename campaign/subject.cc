#include "campaign/subject.h"

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/folder.h"
#include "campaign/text.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "examples/bundled.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMostOriginalSteps = 20'000'000;
// They may be trip counts, and every variant would then be slow.
constexpr uint64_t kMostWideSteps = 2'000'000;

// Every variant is interpreted, and more invocations of the same code seldom show more.
constexpr uint64_t kMostStepsAtFullSize = 100'000;

Outcome InterpretOriginal(const TestCase& test_case) {
  return Interpreter({.max_steps = kMostOriginalSteps}).Run(test_case);
}

// A small one has one workgroup, or a quarter of the pixels.
Reference GenerateReference(absl::Span<const uint32_t> words, const proto::FactSequence& facts,
                            bool is_small) {
  Reference reference;
  GenerationOptions options;
  if (is_small) options.picture_size /= 2;
  // Wide integers show more. Tame ones are more often defined.
  for (uint64_t seed = 0; seed <= 3; ++seed) {
    options.has_wide_integers = seed == 0;
    absl::StatusOr<TestCase> test_case = GenerateTestCase(words, facts, seed, options);
    if (!test_case.ok()) break;
    auto* const dispatch = std::get_if<Dispatch>(&test_case->work);
    if (dispatch != nullptr && is_small) dispatch->workgroups = {1, 1, 1};
    reference.outcome = InterpretOriginal(*test_case);
    reference.test_case = *std::move(test_case);
    if (seed != 0 && reference.outcome.kind != Outcome::Kind::kUndefinedBehaviour) break;
    if (reference.is_defined() && reference.outcome.steps < kMostWideSteps) break;
  }
  return reference;
}

// Keeps the first case of each shader that a script runs.
class CaseCollector final : public Executor {
 public:
  Outcome Run(const TestCase& test_case) override {
    if (seen_.insert(test_case.shaders.back().words).second) cases.push_back(test_case);
    return InterpretOriginal(test_case);
  }

  std::vector<TestCase> cases;

 private:
  std::set<std::vector<uint32_t>> seen_;
};

absl::Status AddScript(const fs::path& path, Subjects& subjects) {
  MORPH_ASSIGN_OR_RETURN(const amber::Script script, amber::ReadScript(path));
  CaseCollector collector;
  const amber::ScriptResult result = amber::RunScript(script, collector);
  if (collector.cases.empty())
    return FileError(path, "it runs no shader. " + result.outcome.message);
  for (size_t i = 0; i < collector.cases.size(); ++i) {
    const std::string name = i == 0 ? path.string() : absl::StrCat(path.string(), "#", i + 1);
    const TestCase& test_case = collector.cases[i];
    MORPH_ASSIGN_OR_RETURN(std::unique_ptr<Subject> subject,
                           Subject::Create(name, test_case.shaders.back().words, {}, test_case));
    subjects.push_back(std::move(subject));
  }
  return absl::OkStatus();
}

absl::Status AddFile(const fs::path& path, Subjects& subjects) {
  if (path.extension() == ".amber") return AddScript(path, subjects);
  MORPH_ASSIGN_OR_RETURN(std::vector<uint32_t> words, ReadModuleFile(path));
  MORPH_ASSIGN_OR_RETURN(const proto::FactSequence facts, ReadFactsFile(FactsPathFor(path)));
  MORPH_ASSIGN_OR_RETURN(std::unique_ptr<Subject> subject,
                         Subject::Create(path, std::move(words), facts));
  subjects.push_back(std::move(subject));
  return absl::OkStatus();
}

absl::StatusOr<std::set<fs::path>> FilesUnder(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    const fs::path& path = entry->path();
    if (HoldsFindings(path)) entry.disable_recursion_pending();
    if (IsModuleFile(path) || path.extension() == ".amber") files.insert(path);
  }
  if (error) return FileError(folder, "cannot read the folder: " + error.message());
  return files;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Subject>> Subject::Create(const std::string& name,
                                                         std::vector<uint32_t> words,
                                                         const proto::FactSequence& facts,
                                                         std::optional<TestCase> test_case) {
  const absl::StatusOr<Target> target = InferTarget(words);
  absl::StatusOr<Module> module = target.ok() ? Module::Parse(words) : target.status();
  if (!module.ok()) {
    return FileError(name, absl::StrCat("not valid SPIR-V: ", module.status().message()));
  }
  std::unique_ptr<Subject> subject(new Subject(Context(*std::move(module), *target)));
  subject->name_ = Printable(name);
  subject->words_ = std::move(words);
  subject->reference_.test_case = std::move(test_case);
  for (const proto::Fact& fact : facts.fact()) {
    Context& context = subject->context_;
    if (context.facts().Add(context.module(), fact).ok()) *subject->facts_.add_fact() = fact;
  }
  return subject;
}

const Reference& Subject::reference() const {
  std::call_once(has_reference_, [this] {
    if (reference_.test_case) {
      reference_.outcome = InterpretOriginal(*reference_.test_case);
      return;
    }
    reference_ = GenerateReference(words_, facts_, /*is_small=*/false);
    if (!reference_.is_defined() || reference_.outcome.steps < kMostStepsAtFullSize) return;
    Reference smaller = GenerateReference(words_, facts_, /*is_small=*/true);
    if (smaller.is_defined()) reference_ = std::move(smaller);
  });
  return reference_;
}

Outcome Subject::Interpret(absl::Span<const uint32_t> words) const {
  // A variant may be slower than its original, but not without end.
  return Interpreter({.max_steps = 50 * reference().outcome.steps + kMostOriginalSteps})
      .Run(WithModule(*reference().test_case, words));
}

absl::StatusOr<Subjects> LoadSubjects(absl::Span<const std::string> paths, std::ostream& warnings) {
  Subjects subjects;
  for (Example& example : paths.empty() ? BundledExamples() : std::vector<Example>()) {
    subjects.push_back(
        Subject::Create(std::string(example.name), std::move(example.words)).value());
  }
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      MORPH_RETURN_IF_ERROR(AddFile(path, subjects));
      continue;
    }
    MORPH_ASSIGN_OR_RETURN(const std::set<fs::path> files, FilesUnder(path));
    const size_t before = subjects.size();
    for (const fs::path& file : files) {
      if (const absl::Status status = AddFile(file, subjects); !status.ok()) {
        warnings << "warning: skipped " << Printable(status.message()) << '\n';
      }
    }
    if (subjects.size() == before)
      return FileError(
          path, "it holds no valid module or AmberScript; compile GLSL or HLSL to SPIR-V first");
  }
  return subjects;
}

}  // namespace morph::campaign
