#include "execution/input_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/engine/random.h"
#include "execution/image_use.h"
#include "execution/inputs/tweaks.h"
#include "execution/inputs/usage.h"
#include "execution/interpreter/interpreter.h"
#include "execution/shader_interface.h"

namespace morph {
namespace {

using Values = InputStyle::Values;

constexpr size_t kMostEqualitiesTriedAlone = 8;
// More pixels of the same code seldom show more.
constexpr uint32_t kLargestPicture = 16;
constexpr uint32_t kMostRandomStyles = 40;
// These bound the last resorts.
constexpr uint64_t kEffortsForLastResorts = 4;
constexpr uint32_t kMostGrowths = 6;
constexpr uint32_t kMostTweaks = 600;
// What making an input costs, in steps of the interpreter.
constexpr uint64_t kStepsPerWordOfModule = 40;
constexpr uint64_t kStepsPerByteOfInput = 2;

// Something that a run showed.
struct Feature {
  enum class Kind {
    // A label.
    kBlock,
    // A label that was reached once, two or three times, or more often.
    kBlockCount,
    // A resource, some of which certainly changed.
    kOutput,
  };

  // One block or output is worth more than any number of counts.
  uint64_t worth() const { return kind == Kind::kBlockCount ? 1 : 1 << 20; }
  auto operator<=>(const Feature&) const = default;

  Kind kind;
  uint32_t subject;
  uint32_t detail = 0;
};

using Features = std::set<Feature>;

bool IsCertainlyChanged(const Resource& before, const Output& after) {
  for (size_t i = 0; i < before.bytes.size(); ++i) {
    if (before.bytes[i] != after.bytes[i] &&
        (after.certainty.empty() || after.certainty[i] == Certainty::kCertain)) {
      return true;
    }
  }
  return false;
}

Features FeaturesOf(const TestCase& test_case, const Outcome& outcome) {
  Features features;
  for (uint32_t i = 0; i < test_case.resources.size(); ++i) {
    if (IsCertainlyChanged(test_case.resources[i], outcome.outputs[i])) {
      features.insert({Feature::Kind::kOutput, i});
    }
  }
  // What a block computes shows only through a certain output, so such a run is worth more.
  const bool tells = !features.empty();
  for (const auto& [label, count] : outcome.block_counts) {
    features.insert({Feature::Kind::kBlock, label});
    if (tells) features.insert({Feature::Kind::kBlock, label, 1});
    features.insert(
        {Feature::Kind::kBlockCount, label, std::min<uint32_t>(std::bit_width(count), 3)});
  }
  return features;
}

uint64_t Gain(const Features& features, const Features& known) {
  uint64_t gain = 0;
  for (const Feature& feature : features) gain += known.contains(feature) ? 0 : feature.worth();
  return gain;
}

// Whether an input is kept for its values, which may show a fault in blocks that others reach too.
enum class Wish { kNo, kIfRoom, kAlways };

struct Candidate {
  uint64_t Worth(const Features& known) const {
    return wish == Wish::kAlways ? UINT64_MAX : Gain(features, known) + (wish == Wish::kIfRoom);
  }

  FoundInput input;
  Features features;
  Wish wish;
};

std::string NameOf(const ComparedConstant& constant) {
  return constant.is_float ? absl::StrCat("the constant ", constant.real)
                           : absl::StrCat("the constant ", constant.integer);
}

uint64_t CostOfMaking(const TestCase& test_case) {
  uint64_t cost = kStepsPerWordOfModule * test_case.shaders.back().words.size();
  for (const Resource& resource : test_case.resources) {
    cost += kStepsPerByteOfInput * resource.bytes.size();
  }
  return cost;
}

// How far a run came.
struct Progress {
  Features blocks;
  // 0 if they ran out.
  uint64_t steps = 0;
  std::optional<Overrun> overrun;
};

class Search {
 public:
  Search(const Shader& shader, const proto::FactSequence& facts, uint64_t seed,
         const SearchOptions& options)
      : shader_(shader), facts_(facts), random_(seed), options_(options) {}

  // Gives how the run ended.
  Outcome::Kind Consider(FoundInput input, uint64_t max_steps, Wish wish) {
    const Outcome outcome =
        Interpreter({.max_steps = max_steps, .freedoms = options_.freedoms, .counts_blocks = true})
            .Run(input.test_case);
    spent_ += std::min(outcome.steps, options_.other_steps);
    last_ = {{}, outcome.kind == Outcome::Kind::kOutOfSteps ? 0 : outcome.steps, outcome.overrun};
    for (const auto& [label, count] : outcome.block_counts) {
      last_.blocks.insert({Feature::Kind::kBlock, label});
    }
    if (outcome.kind != Outcome::Kind::kFinished) return outcome.kind;
    for (uint32_t i = 0; i < outcome.outputs.size(); ++i) {
      if (outcome.outputs[i].bytes != input.test_case.resources[i].bytes) {
        changed_.insert({Feature::Kind::kOutput, i});
      }
    }
    Features features = FeaturesOf(input.test_case, outcome);
    if (wish != Wish::kNo || Gain(features, seen_) != 0) {
      seen_.insert(features.begin(), features.end());
      candidates_.push_back({std::move(input), std::move(features), wish});
    }
    return outcome.kind;
  }

  void TryStyles(const ShaderInterface& interface) {
    for (Inst inst : interface.module->instructions()) {
      if (inst.Is(Op::OpLabel) && interface.reachable[inst.function().index()] &&
          !inst.block().terminator().Is(Op::OpUnreachable)) {
        goals_.insert({Feature::Kind::kBlock, inst.id(), 1});
        blocks_.insert({Feature::Kind::kBlock, inst.id()});
      }
    }
    const bool has_floats_in_words = std::ranges::any_of(
        interface.bindings,
        [](const Binding& binding) { return binding.is_used && IsReadAsFloats(binding.variable); });
    if (has_floats_in_words) Try("floats in words", {.has_floats_in_words = true}, Wish::kAlways);
    const bool chooses_levels =
        std::ranges::any_of(interface.bindings, [&](const Binding& binding) {
          if (!binding.type.Is(Op::OpTypeImage)) return false;
          const ImageUse use = UseOf(interface, binding);
          return use.names_level || use.steers_level;
        });
    if (chooses_levels) Try("mip levels", {.has_mip_levels = true}, Wish::kAlways);
    Try("edge values", {.data = Values::kEdges}, Wish::kAlways);
    const Comparisons comparisons = ComparisonsOf(interface);
    TryPlainStyles(has_floats_in_words);
    TryEqualities(comparisons.equalities);
    std::vector<ComparedConstant> constants = comparisons.equalities;
    constants.insert(constants.end(), comparisons.bounds.begin(), comparisons.bounds.end());
    for (uint32_t i = 0; i < kMostRandomStyles && !HasReachedAll(); ++i) {
      Try("mixed values", RandomStyle(constants));
    }
    TryBounds(comparisons.bounds);
  }

  // For a shader that has shown nothing so far, or that changes some resource only in doubt. These
  // inputs are slow to make, or do little.
  void TryLastResorts() {
    if (!HasShownNothing() && Gain(changed_, seen_) == 0) return;
    spent_ = 0;
    effort_ *= kEffortsForLastResorts;
    is_last_resort_ = true;
    Try("little work", {.has_plain_images = true, .is_single = true});
    // It has run all its code, and has nothing to write to.
    if (Gain(blocks_, seen_) == 0) return;
    for (Values values : {Values::kSmall, Values::kOnes, Values::kZeroOrOne}) {
      for (Values parameters : {Values::kTame, values}) {
        if (!HasShownNothing()) return;
        Try("little work", {.parameters = parameters,
                            .data = values,
                            .has_plain_images = true,
                            .is_single = true,
                            .has_many_descriptors = candidates_.empty()});
      }
    }
    // A tweak might go against a fact.
    if (!furthest_ || !facts_.fact().empty()) return;
    for (uint32_t i = 0; i < kMostTweaks && spent_ <= effort_ && HasShownNothing(); ++i) {
      TestCase tweaked = *furthest_;
      if (!TweakParameters(random_, tweaked)) return;
      spent_ += CostOfMaking(tweaked) / 2;
      ConsiderGrowing({std::move(tweaked), "tweaked parameters"});
    }
  }

  // Those that are always wished for, and then whichever adds most.
  std::vector<FoundInput> Choose() && {
    std::vector<FoundInput> chosen;
    Features known;
    while (!candidates_.empty() && chosen.size() < options_.most_inputs) {
      const auto best = std::ranges::max_element(
          candidates_, {}, [&](const Candidate& candidate) { return candidate.Worth(known); });
      if (best->Worth(known) == 0) break;
      known.merge(best->features);
      chosen.push_back(std::move(best->input));
      candidates_.erase(best);
    }
    return chosen;
  }

 private:
  bool HasReachedAll() const { return Gain(goals_, seen_) == 0; }

  bool HasShownNothing() const {
    return std::ranges::count(seen_, Feature::Kind::kOutput, &Feature::kind) == 0;
  }

  // Lengthens each buffer that the shader runs past, and tries again.
  void ConsiderGrowing(FoundInput input) {
    for (uint32_t growths = 0;; ++growths) {
      Consider(input, options_.other_steps, Wish::kNo);
      // Blocks that a finished run has entered lead nowhere, such as those of an early return.
      if (!furthest_ || std::pair(Gain(last_.blocks, seen_), last_.steps) >=
                            std::pair(Gain(furthest_run_.blocks, seen_), furthest_run_.steps)) {
        furthest_ = input.test_case;
        furthest_run_ = last_;
      }
      if (growths == kMostGrowths || !last_.overrun || !Lengthen(*last_.overrun, input.test_case))
        return;
      spent_ += CostOfMaking(input.test_case) / 2;
    }
  }

  void Try(std::string description, InputStyle style, Wish wish = Wish::kNo) {
    if (spent_ > effort_) return;
    GenerationOptions generation = options_.generation;
    generation.entry_point = shader_.entry_point;
    generation.stage = shader_.stage;
    generation.style = std::move(style);
    generation.warn = nullptr;
    generation.picture_size = std::min(generation.picture_size, kLargestPicture);
    absl::StatusOr<TestCase> test_case =
        GenerateTestCase(shader_.words, facts_, random_.Bits(), generation);
    spent_ +=
        test_case.ok() ? CostOfMaking(*test_case) : kStepsPerWordOfModule * shader_.words.size();
    if (!test_case.ok()) return;
    if (options_.adapt) options_.adapt(*test_case);
    if (is_last_resort_) return ConsiderGrowing({*std::move(test_case), std::move(description)});
    Consider({*std::move(test_case), std::move(description)}, options_.other_steps, wish);
  }

  void TryPlainStyles(bool has_floats_in_words) {
    const std::pair<const char*, InputStyle> styles[] = {
        {"small values",
         {.parameters = Values::kSmall, .data = Values::kSmall, .widens_workgroups = true}},
        {"large counts",
         {.parameters = Values::kLargeAndEqual, .is_roomy = true, .widens_workgroups = true}},
        {"zeros and ones", {.parameters = Values::kZeroOrOne, .data = Values::kZeroOrOne}},
        {"negative floats", {.parameters = Values::kSigned, .data = Values::kSigned}},
        {"ascending integers",
         {.parameters = Values::kLarge, .data = Values::kAscending, .is_roomy = true}},
        {"little work", {.data = Values::kSmall, .has_plain_images = true, .is_single = true}},
    };
    for (auto [description, style] : styles) {
      style.has_floats_in_words = has_floats_in_words;
      if (!HasReachedAll()) Try(description, std::move(style));
    }
  }

  // Every other scalar, so that the constant both precedes and follows other values.
  void TryEqualities(std::vector<ComparedConstant> constants) {
    constants.resize(std::min(constants.size(), kMostEqualitiesTriedAlone));
    for (size_t i = 0; i < constants.size(); ++i) {
      const std::string description = NameOf(constants[0]);
      Try(description, {.planted = constants, .planting = InputStyle::Planting::kEven},
          Wish::kIfRoom);
      Try(description, {.planted = constants, .planting = InputStyle::Planting::kOdd},
          Wish::kIfRoom);
      std::ranges::rotate(constants, constants.begin() + 1);
    }
  }

  // For the branches that chance has missed.
  void TryBounds(const std::vector<ComparedConstant>& bounds) {
    for (const ComparedConstant& bound : bounds) {
      for (const auto planting : {InputStyle::Planting::kEven, InputStyle::Planting::kOdd}) {
        if (!HasReachedAll()) Try(NameOf(bound), {.planted = {bound}, .planting = planting});
      }
    }
  }

  InputStyle RandomStyle(const std::vector<ComparedConstant>& constants) {
    using enum InputStyle::Values;
    InputStyle style;
    style.parameters = random_.Pick(
        std::array{kTame, kZeroOrOne, kSmall, kSigned, kLarge, kLargeAndEqual, kMixed, kMixed});
    style.data =
        random_.Pick(std::array{kTame, kTame, kZeroOrOne, kSmall, kSigned, kMixed, kAscending});
    for (uint32_t count = random_.Below(4); count > 0 && !constants.empty(); --count) {
      style.planted.push_back(random_.Pick(constants));
    }
    style.has_floats_in_words = random_.Coin();
    // These three only help a shader to be defined, and certain.
    style.has_plain_images = random_.Percent(20);
    style.is_single = random_.Percent(candidates_.empty() ? 50 : 15);
    style.is_roomy = random_.Percent(candidates_.empty() ? 50 : 15);
    style.widens_workgroups = random_.Coin();
    return style;
  }

  const Shader& shader_;
  const proto::FactSequence& facts_;
  Random random_;
  const SearchOptions& options_;
  uint64_t spent_ = 0;
  uint64_t effort_ = options_.effort;
  bool is_last_resort_ = false;
  Progress last_;
  // Of the last resorts, the latest that no other came further than.
  std::optional<TestCase> furthest_;
  Progress furthest_run_;
  Features blocks_;
  // The outputs that have changed, certainly or not.
  Features changed_;
  Features goals_;
  Features seen_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<FoundInput> SearchInputs(TestCase first, const proto::FactSequence& facts,
                                     uint64_t seed, const SearchOptions& options) {
  const Shader& shader = first.shaders.back();
  Search search(shader, facts, seed, options);
  // Inputs that keep clear of what the interpreter lacks would leave that code unjudged in silence.
  const bool is_supported =
      search.Consider({first}, options.first_steps, Wish::kAlways) != Outcome::Kind::kUnsupported;
  const absl::StatusOr<ShaderInterface> interface = Reflect(shader);
  if (is_supported && interface.ok()) {
    search.TryStyles(*interface);
    search.TryLastResorts();
  }
  std::vector<FoundInput> inputs = std::move(search).Choose();
  if (inputs.empty()) inputs.push_back({std::move(first)});
  return inputs;
}

bool ChangesAnythingCertain(const TestCase& test_case, const Outcome& outcome) {
  for (size_t i = 0; i < test_case.resources.size(); ++i) {
    if (IsCertainlyChanged(test_case.resources[i], outcome.outputs[i])) return true;
  }
  return false;
}

}  // namespace morph
