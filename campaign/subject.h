// The modules that a campaign starts from.

#ifndef CAMPAIGN_SUBJECT_H_
#define CAMPAIGN_SUBJECT_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/context.h"
#include "execution/outcome.h"
#include "execution/test_case.h"
#include "proto/facts.pb.h"

namespace morph::campaign {

struct Reference {
  // Nothing if no test case can run the module.
  std::optional<TestCase> test_case;
  // The interpreter's.
  Outcome outcome;

  bool is_defined() const { return test_case && outcome.kind == Outcome::Kind::kFinished; }
};

// Threads may share one.
class Subject {
 public:
  // Facts that do not fit are dropped. Without a test case, inputs are generated when first needed.
  static absl::StatusOr<std::unique_ptr<Subject>> Create(const std::string& name,
                                                         std::vector<uint32_t> words,
                                                         const proto::FactSequence& facts = {},
                                                         std::optional<TestCase> test_case = {});

  const std::string& name() const { return name_; }
  void set_name(std::string name) { name_ = std::move(name); }
  const std::vector<uint32_t>& words() const { return words_; }
  const Target& target() const { return context_.target(); }
  const proto::FactSequence& facts() const { return facts_; }
  Context NewContext() const { return context_; }

  const Reference& reference() const;
  // Runs the reference's case with another module, which must be valid.
  Outcome Interpret(absl::Span<const uint32_t> words) const;

 private:
  explicit Subject(Context context) : context_(std::move(context)) {}

  std::string name_;
  std::vector<uint32_t> words_;
  Context context_;
  proto::FactSequence facts_;
  mutable std::once_flag has_reference_;
  mutable Reference reference_;
};

using Subjects = std::vector<std::unique_ptr<Subject>>;

// The modules and AmberScripts at or under each path, but for campaigns' findings; with no paths,
// the bundled examples. A file that was named must be good. One in a folder only gets a warning.
absl::StatusOr<Subjects> LoadSubjects(absl::Span<const std::string> paths, std::ostream& warnings);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SUBJECT_H_
