#include "generator/program.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/profile/checker.h"
#include "core/registry.h"
#include "execution/inputs/generator.h"
#include "generator/promotion.h"
#include "glog/logging.h"
#include "proto/probes.pb.h"
#include "transformations/probes/linker.h"

namespace morph::generator {
namespace {

constexpr uint32_t kWordBytes = 4;

// Each as often as its weight, unless the user has named some.
std::vector<const Generator*> Candidates(const ProgramOptions& options) {
  std::vector<const Generator*> candidates = options.generators;
  for (const Generator& generator : Generator::All()) {
    if (options.generators.empty() && std::ranges::count(options.left_out, &generator) == 0)
      candidates.insert(candidates.end(), generator.weight, &generator);
  }
  return candidates;
}

// Few to a program, so that each has programs which no other's bug spoils.
std::vector<const Generator*> DrawGenerators(const Generator& lead, Random& random,
                                             const Features& features,
                                             const ProgramOptions& options) {
  std::vector<const Generator*> from = Candidates(options), drawn;
  std::erase_if(from, [&](const Generator* one) { return !one->suits(features); });
  if (!options.generators.empty() || from.empty()) return from;
  if (lead.suits(features)) drawn.push_back(&lead);
  const uint32_t count = random.Between(1, 4);
  while (drawn.size() <= from.size() &&
         (drawn.size() < count || std::ranges::all_of(drawn, &Generator::is_last))) {
    drawn.push_back(random.Pick(from));
  }
  return drawn;
}

// Nothing if no features suit both the generator and the profile.
std::optional<Features> DrawFeaturesWithin(const ProfileChecker& profile,
                                           const Generator& generator, Random& random,
                                           Support support) {
  constexpr uint32_t kMostDraws = 200;
  constexpr uint32_t kMostShaders = 10;
  for (spv::Capability capability : OptionalCapabilities()) {
    if (!profile.Allows(capability)) support.avoided.push_back(capability);
  }
  for (uint32_t i = 0, shaders = 0; i < kMostDraws && shaders < kMostShaders; ++i) {
    Features features = DrawFeatures(random, support);
    const spv::ExecutionModel stage =
        features.is_compute() ? spv::ExecutionModel::GLCompute : spv::ExecutionModel::Fragment;
    if (!generator.suits(features) || !profile.AllowsVersion(features.version) ||
        !profile.Allows(stage)) {
      continue;
    }
    // This also covers extensions and execution modes, but takes far longer.
    if (profile.CountOutside(Module::Parse(EmptyShader(features)).value()) == 0) return features;
    ++shaders;
  }
  return std::nullopt;
}

uint32_t CodeSize(const Module& module) {
  uint32_t size = 0;
  for (Inst inst : module.instructions()) size += static_cast<bool>(inst.block());
  return size;
}

Bytes BytesOf(const std::vector<uint32_t>& words) {
  const auto* start = reinterpret_cast<const uint8_t*>(words.data());
  return {start, start + words.size() * kWordBytes};
}

void Bind(Descriptor::Kind kind, uint32_t binding, std::string name, Bytes bytes,
          TestCase& test_case) {
  test_case.descriptors.push_back({.kind = kind,
                                   .binding = binding,
                                   .resource = static_cast<uint32_t>(test_case.resources.size())});
  test_case.resources.push_back({std::move(name), std::move(bytes)});
}

// One triangle over a row of pixels, so that no pixel is on an edge.
TestCase EmptyDraw(const std::vector<uint32_t>& empty_shader, uint32_t pixels) {
  constexpr Format kCorner = {Format::Kind::kFloat, 2, 32};
  constexpr uint32_t kMinusOne = std::bit_cast<uint32_t>(-1.0f),
                     kThree = std::bit_cast<uint32_t>(3.0f);
  return {.shaders = GenerateTestCase(empty_shader, {}, 0).value().shaders,
          .resources = {{"corners",
                         BytesOf({kMinusOne, kMinusOne, kThree, kMinusOne, kMinusOne, kThree})},
                        {"picture", Bytes(size_t{pixels} * kWordBytes, 0xFF), Format(), pixels, 1}},
          .work = Draw{.attributes = {{0, 0, kCorner, 0, kCorner.size()}},
                       .attachments = {{0, 1}},
                       .width = pixels,
                       .height = 1,
                       .vertex_count = 3}};
}

}  // namespace

Program::Program(const ProgramOptions& options) : seed_(options.seed) {
  CHECK(!Candidates(options).empty()) << "no generator is linked in";
  Random random(Random(options.seed).Bits());
  // A profile may refuse every probe of the generators that are drawn.
  const uint32_t most_draws = options.profile == nullptr ? 1 : options.most_draws;
  for (uint32_t i = 0; i < most_draws && probes_.empty(); ++i) Generate(options, random);
}

void Program::Generate(const ProgramOptions& options, Random& random) {
  constexpr uint32_t kMostFailures = 40;
  const ProfileChecker* const profile =
      options.profile == nullptr ? nullptr : &options.profile->ForSeed(options.seed);
  // Its features suit one generator that is drawn first, or those that need rare ones would be
  // rare.
  const Generator& lead = *random.Pick(Candidates(options));
  const std::optional<Features> features =
      profile == nullptr ? DrawFeaturesFor(lead, random, options.support)
                         : DrawFeaturesWithin(*profile, lead, random, options.support);
  features_ = features.value_or(Features());
  empty_shader_ = EmptyShader(features_);
  empty_module_ = Module::Parse(empty_shader_).value();
  if (!features) return;
  std::vector<const Generator*> generators = DrawGenerators(lead, random, features_, options);

  const auto last =
      std::ranges::stable_partition(generators, [](const Generator* one) { return !one->is_last; });
  // Each gets an even share of the code, so that large probes do not crowd out small ones.
  std::vector<uint32_t> sizes(last.begin() - generators.begin()), failures(sizes.size());
  for (uint32_t size = 0; size < options.size && !sizes.empty();) {
    const auto next = std::ranges::min_element(sizes) - sizes.begin();
    if (failures[next] == kMostFailures) break;
    if (AddProbe(*generators[next], profile, random)) {
      const uint32_t added = CodeSize(probes_.back().module);
      size += added;
      sizes[next] += added;
      failures[next] = 0;
    } else if (++failures[next] == kMostFailures) {
      sizes[next] = ~uint32_t{0};
    }
  }
  for (uint32_t i = 0; i < kMostFailures && !last.empty(); ++i) {
    if (AddProbe(*last.front(), profile, random)) break;
  }
}

bool Program::AddProbe(const Generator& generator, const ProfileChecker* profile, Random& random) {
  ProbeBuilder builder(*empty_module_, features_, used_, random, seed_, attempts_++);
  bool is_made = false;
  if (random.Percent(features_.functions_percent)) {
    builder.Call(
        builder.Define(builder.Void(), {}, [&](auto) { is_made = generator.generate(builder); }));
  } else {
    is_made = generator.generate(builder);
  }
  if (!is_made) return false;
  builder.Close();
  if (!random.Percent(features_.variables_percent)) {
    PromoteVariables(builder, random);
  } else if (random.Percent(25)) {
    UseInitializers(builder);
  }
  if (profile != nullptr && profile->CountOutside(builder.module()) != 0) return false;
  std::optional<Probe> probe = std::move(builder).Finish(generator, used_);
  if (!probe) return false;
  probes_.push_back(*std::move(probe));
  return true;
}

Selection Program::all() const {
  Selection selection(probes_.size());
  std::iota(selection.begin(), selection.end(), 0);
  return selection;
}

Context Program::EmptyContext() const {
  Context context(*empty_module_, validator());
  context.StartOverflowIdsAt(empty_module_->id_bound());
  return context;
}

std::vector<uint32_t> Program::Link(const Selection& selection) const {
  Context context = EmptyContext();
  for (uint32_t probe : selection) LinkProbe(context, probes_[probe].module);
  return context.module().Write();
}

Recording Program::Steps(const Selection& selection) const {
  Context context = EmptyContext();
  Recording recording;
  for (uint32_t probe : selection) {
    proto::TransformationAddProbe step;
    const std::vector<uint32_t> words = probes_[probe].module.Write();
    step.mutable_word()->Assign(words.begin(), words.end());
    step.set_generator(probes_[probe].generator->name);
    recording.Apply(context, *Kind::Of(step), step, Verdict().Mutate(), recording.size() + 1);
  }
  return recording;
}

TestCase Program::InputsOfRun(const Selection& selection, const std::vector<uint32_t>& rows) const {
  const uint32_t width = words_per_slot();
  TestCase test_case =
      features_.is_compute()
          ? TestCase{.shaders = {{}}, .work = Dispatch{{width / features_.workgroup_size, 1, 1}}}
          : EmptyDraw(empty_shader_, width);
  std::vector<uint32_t> in;
  // Neither buffer may be empty.
  size_t outputs = 1;
  for (uint32_t index : selection) {
    const Probe& probe = probes_[index];
    in.resize(size_t{probe.first_input} * width);
    for (const std::vector<uint32_t>& slot : probe.inputs) {
      for (uint32_t row : rows) in.push_back(slot[row]);
    }
    outputs = std::max<size_t>(outputs, probe.first_output + probe.outputs);
    test_case.shaders.back().specialization.insert(probe.specialization.begin(),
                                                   probe.specialization.end());
  }
  in.resize(std::max<size_t>(in.size(), width));
  const std::vector<uint32_t> out(outputs * width, ProbeBuilder::kUnwritten);
  Bind(Descriptor::Kind::kStorageBuffer, kInputBinding, "in", BytesOf(in), test_case);
  Bind(Descriptor::Kind::kStorageBuffer, kOutputBinding, "out", BytesOf(out), test_case);
  for (uint32_t index : selection) {
    for (const OwnBuffer& buffer : probes_[index].buffers) {
      Bytes bytes;
      for (uint32_t row : rows)
        bytes.insert(bytes.end(), buffer.contents[row].begin(), buffer.contents[row].end());
      if (buffer.storage == spv::StorageClass::PushConstant) {
        test_case.push_constants = bytes;
        continue;
      }
      Bind(buffer.storage == spv::StorageClass::Uniform ? Descriptor::Kind::kUniformBuffer
                                                        : Descriptor::Kind::kStorageBuffer,
           buffer.binding, absl::StrCat("buffer", buffer.binding), bytes, test_case);
    }
  }
  return test_case;
}

std::vector<TestCase> Program::Inputs(const Selection& selection,
                                      std::optional<uint32_t> row) const {
  const std::vector<uint32_t> words = Link(selection);
  std::vector<uint32_t> rows(words_per_slot(), row.value_or(0) % features_.rows);
  if (row) return {WithModule(InputsOfRun(selection, rows), words)};
  std::vector<TestCase> inputs;
  for (uint32_t first = 0; first < features_.rows; first += rows.size()) {
    std::iota(rows.begin(), rows.end(), first);
    inputs.push_back(WithModule(InputsOfRun(selection, rows), words));
  }
  return inputs;
}

std::optional<uint32_t> Program::WriterOf(const TestCase& test_case, uint32_t resource,
                                          uint64_t offset) const {
  const auto descriptor = std::ranges::find(test_case.descriptors, resource, &Descriptor::resource);
  if (descriptor == test_case.descriptors.end()) return std::nullopt;
  const uint64_t slot = offset / kWordBytes / words_per_slot();
  const auto writer = std::ranges::find_if(probes_, [&](const Probe& probe) {
    if (descriptor->binding == kOutputBinding) return slot < probe.first_output + probe.outputs;
    return std::ranges::any_of(probe.buffers, [&](const OwnBuffer& buffer) {
      return buffer.storage == spv::StorageClass::StorageBuffer &&
             buffer.binding == descriptor->binding;
    });
  });
  if (writer == probes_.end()) return std::nullopt;
  return writer - probes_.begin();
}

}  // namespace morph::generator
