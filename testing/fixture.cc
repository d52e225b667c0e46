#include "testing/fixture.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/descriptors.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/ir/assembly.h"
#include "glog/logging.h"
#include "google/protobuf/text_format.h"
#include "testing/reference.h"

namespace morph {
namespace {

using google::protobuf::TextFormat;

Context Load(const ShaderText& text, IdNames& names) {
  const auto words = Assemble(names.Numbered(ToAssembly(text), "%"), text.version);
  CHECK(words.ok()) << "the test's shader: " << names.Named(words.status().message());
  const absl::StatusOr<Target> target = InferTarget(*words);
  CHECK(target.ok()) << "the test's shader: " << names.Named(target.status().message());
  return {*Module::Parse(*words), *target};
}

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  CHECK(TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

const Kind& KindOf(const proto::Transformation& step) {
  CHECK(Unwrap(step) != nullptr && Kind::Of(*Unwrap(step)) != nullptr)
      << "the test does not depend on that transformation";
  return *Kind::Of(*Unwrap(step));
}

std::string InBraces(const google::protobuf::Message& message) {
  std::string text;
  CHECK(TextFormat::PrintToString(message, &text));
  return "{" + text + "}";
}

std::string ToString(const Verdict& verdict) {
  if (verdict.level() == Verdict::Level::kApplicable) return "applicable";
  return absl::StrCat(verdict.is_inapplicable() ? "inapplicable: " : "unproven: ",
                      verdict.reason());
}

}  // namespace

Fixture::Fixture(const ShaderText& text)
    : context_(Load(text, names_)), why_not_run_(text.why_not_run) {}

Fixture& Fixture::Given(std::string_view fact) {
  const absl::Status status =
      context_.facts().Add(context_.module(), Parse<proto::Fact>(Expand(fact)));
  EXPECT_TRUE(status.ok()) << fact << ": " << status.message();
  return *this;
}

Fixture& Fixture::GivenDead(std::string_view block) {
  return Given(absl::StrCat("block_is_dead_fact { block_id: ", block, " }"));
}

Fixture& Fixture::GivenIrrelevant(std::string_view value) {
  return Given(absl::StrCat("id_is_irrelevant { result_id: ", value, " }"));
}

Fixture& Fixture::GivenIrrelevantPointee(std::string_view pointer) {
  return Given(absl::StrCat("pointee_value_is_irrelevant_fact { pointer_id: ", pointer, " }"));
}

Fixture& Fixture::GivenSynonyms(std::string_view a, std::string_view b) {
  context_.facts().synonyms().Add(DataNamed(a), DataNamed(b));
  return *this;
}

std::string Fixture::Check(std::string_view step) {
  const auto message = Parse<proto::Transformation>(Expand(step));
  return ToString(KindOf(message).CheckFully(context_, *Unwrap(message)));
}

bool Fixture::IsCertain(std::string_view step) {
  const auto message = Parse<proto::Transformation>(Expand(step));
  return KindOf(message).Check(context_, *Unwrap(message)).is_certain();
}

std::string Fixture::Apply(std::string_view step) { return ApplyExpecting(step, true); }

std::string Fixture::ApplyUnproven(std::string_view step) { return ApplyExpecting(step, false); }

bool Fixture::AreSynonyms(std::string_view a, std::string_view b) {
  return facts().synonyms().AreEqual(DataNamed(a), DataNamed(b));
}

std::string Fixture::Text() const {
  return Tidy(names_.Named(Disassemble(context_.module().Write()).value_or("unreadable")));
}

std::string Fixture::Expand(std::string_view text) {
  std::string expanded;
  for (size_t start = text.find('@'); start != std::string_view::npos; start = text.find('@')) {
    const size_t end = std::min(text.find_first_of(" \n}", start), text.size());
    const std::pair<std::string, std::string> place =
        absl::StrSplit(text.substr(start + 1, end - start - 1), ':');
    const Inst inst = Locate(place.first);
    CHECK(inst.block()) << place.first << " is not in a block";
    absl::StrAppend(&expanded, text.substr(0, start),
                    place.second.empty() ? InBraces(Describe(inst))
                                         : InBraces(Describe(inst.use(std::stoi(place.second)))));
    text.remove_prefix(end);
  }
  return names_.Numbered(absl::StrCat(expanded, text), "");
}

Inst Fixture::Locate(std::string_view place) {
  if (place.starts_with('%')) return (*this)[place];
  const std::pair<std::string, std::string> opcode = absl::StrSplit(place, '#');
  int to_pass = opcode.second.empty() ? 0 : std::stoi(opcode.second);
  for (Inst inst : context_.module().instructions()) {
    if (inst.block() && opcode.first == spv::OpToString(inst.opcode()) && to_pass-- == 0)
      return inst;
  }
  return context_.module().none();
}

Data Fixture::DataNamed(std::string_view name) {
  const std::vector<std::string> parts =
      absl::StrSplit(name, absl::ByAnyChar("[]"), absl::SkipEmpty());
  Data data = {(*this)[parts.front()]};
  for (size_t i = 1; i < parts.size(); ++i) data.path.push_back(std::stoi(parts[i]));
  CHECK(data.type()) << name << " is no value, nor part of one";
  return data;
}

std::string Fixture::ApplyExpecting(std::string_view step, bool is_proven) {
  SCOPED_TRACE(step);
  const auto message = Parse<proto::Transformation>(Expand(step));
  const Kind& kind = KindOf(message);
  const Verdict verdict = kind.CheckFully(context_, *Unwrap(message));
  EXPECT_THAT(ToString(verdict), is_proven ? IsApplicable() : IsUnproven(""));
  if (verdict.is_inapplicable()) return "";

  const std::string text_before = Text();
  const Context before = context_;
  // An earlier unproven step may have spoilt what is known of undefined values.
  Recording recording({.validity = true, .analyses = all_proven_});
  all_proven_ &= is_proven;
  recording.Apply(context_, kind, *Unwrap(message), verdict, 1);
  EXPECT_EQ(names_.Named(recording.fault().message()), "") << Text();

  if (is_proven && recording.fault().ok()) {
    EXPECT_EQ(names_.Named(CheckSameBehaviour(before, context_.module(), why_not_run_).message()),
              "")
        << Text();
  }

  Context replayed = before;
  EXPECT_TRUE(Replay(replayed, ToSequence(recording)).ok());
  EXPECT_EQ(replayed.module().Write(), context_.module().Write()) << "the replay differs";
  names_.SkipTo(context_.module().id_bound());
  return Diff(text_before, Text());
}

testing::Matcher<std::string> IsApplicable() { return testing::Eq("applicable"); }

testing::Matcher<std::string> IsUnproven(std::string_view reason) {
  return testing::AllOf(testing::StartsWith("unproven: "), testing::HasSubstr(reason));
}

testing::Matcher<std::string> IsInapplicable(std::string_view reason) {
  return testing::AllOf(testing::StartsWith("inapplicable: "), testing::HasSubstr(reason));
}

}  // namespace morph
