#include "execution/amber/runner.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <iterator>
#include <list>
#include <map>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "execution/amber/expectations.h"
#include "execution/amber/indexed_draw.h"
#include "execution/case_check.h"
#include "execution/format.h"
#include "execution/mip_levels.h"
#include "execution/places.h"

namespace morph::amber {
namespace {

// An executor takes its inputs as certain, so what it leaves alone keeps its earlier doubts.
void CarryDoubts(const Bytes& bytes_before, const std::vector<Certainty>& certainty_before,
                 Output& after) {
  if (certainty_before.empty()) return;
  after.certainty.resize(after.bytes.size(), Certainty::kCertain);
  constexpr size_t kWord = 4;
  for (size_t start = 0; start < after.bytes.size(); start += kWord) {
    const size_t end = std::min(start + kWord, after.bytes.size());
    if (!std::equal(&after.bytes[start], after.bytes.data() + end, &bytes_before[start])) continue;
    // A value that was undefined may since have been set to the same bytes, so it is still checked.
    for (size_t i = start; i < end; ++i) {
      after.certainty[i] =
          std::max(after.certainty[i], std::min(certainty_before[i], Certainty::kFragile));
    }
  }
}

// Amber always clears with floats, whose bits Vulkan takes as they are for an integer format.
uint64_t ClearedBits(const Format& format, float value) {
  if (HoldsIntegers(format)) return std::bit_cast<uint32_t>(value);
  return BitsOf(format, format.is_srgb ? SrgbFromLinear(value) : value);
}

// Sets the first `texels` of the buffer.
void ClearTexels(const std::array<float, 4>& channels, uint64_t texels, BufferState& buffer) {
  const ElementType& type = buffer.declaration->type;
  const Format& format = type.format();
  buffer.contents = {std::move(buffer.contents.bytes)};
  Bytes& bytes = buffer.contents.bytes;
  const size_t end = std::min<uint64_t>(texels, bytes.size() / type.size()) * type.size();
  std::fill_n(bytes.begin(), end, 0);
  for (uint32_t channel = 0; channel < ChannelCount(format); ++channel) {
    const uint64_t bits = ClearedBits(ChannelFormat(format, channel), channels[channel]);
    for (size_t texel = 0; texel < end; texel += type.size()) {
      StoreChannel(format, channel, bits, bytes, texel);
    }
  }
}

// Gives each level the start of the image's bytes, as Amber does.
void FillView(const BufferState& image, BufferState& view) {
  const Buffer& declaration = *view.declaration;
  view.width = ExtentAt(image.width, declaration.view->base);
  view.height = ExtentAt(image.height, declaration.view->base);
  view.contents = {};
  Bytes& bytes = view.contents.bytes;
  for (uint32_t level = 0; level < declaration.levels; ++level) {
    const uint64_t texels = uint64_t{ExtentAt(view.width, level)} * ExtentAt(view.height, level);
    std::copy_n(image.contents.bytes.begin(),
                std::min<uint64_t>(texels * declaration.type.size(), image.contents.bytes.size()),
                std::back_inserter(bytes));
  }
}

// Buffers may be large, so their bytes are moved: into a case, and back from its outputs.
class Runner {
 public:
  Runner(Script script, Executor& executor) : script_(std::move(script)), executor_(executor) {
    for (Buffer& buffer : script_.buffers) {
      buffers_.push_back(
          {&buffer, {std::move(buffer.bytes)}, buffer.width, buffer.height, buffer.depth});
    }
  }

  ScriptResult RunAll() && {
    for (const Command& command : script_.commands) {
      result_.line = command.line;
      std::visit([this](const auto& action) { Do(action); }, command.action);
      if (result_.outcome.kind != Outcome::Kind::kFinished) break;
    }
    for (size_t i = 0; i < holders_.size() && i < result_.outcome.outputs.size(); ++i) {
      result_.outcome.outputs[i] = std::move(buffers_[holders_[i]].contents);
    }
    if (!cases_.empty()) result_.last_case = std::move(cases_.back());
    return std::move(result_);
  }

 private:
  // `used` gets the buffer behind each resource.
  TestCase MakeCase(const Run& run, std::vector<uint32_t>& used) {
    const Pipeline& pipeline = script_.pipelines[run.pipeline];
    TestCase test_case = {pipeline.shaders, {}, pipeline.descriptors};
    std::visit([&](const auto& work) { test_case.work = work; }, run.work);
    if (pipeline.push_constants) {
      test_case.push_constants = buffers_[*pipeline.push_constants].contents.bytes;
    }
    for (const Descriptor& descriptor : pipeline.descriptors) {
      if (!IsImage(descriptor.kind)) continue;
      BufferState& buffer = buffers_[descriptor.resource];
      if (buffer.declaration->view) FillView(buffers_[buffer.declaration->view->buffer], buffer);
    }
    const auto use = [&](uint32_t& index, bool has_texels) {
      BufferState& buffer = buffers_[index];
      const uint32_t resource = std::ranges::find(used, index) - used.begin();
      if (resource == used.size()) {
        used.push_back(index);
        test_case.resources.push_back({buffer.declaration->name, std::move(buffer.contents.bytes)});
        buffer.last_case = nullptr;
      }
      if (has_texels) {
        test_case.resources[resource].format = buffer.declaration->type.format();
        test_case.resources[resource].width = buffer.width;
        test_case.resources[resource].height = buffer.height;
        test_case.resources[resource].depth = buffer.depth;
        const Buffer& declaration = *buffer.declaration;
        if (declaration.view) test_case.resources[resource].levels = declaration.levels;
        if (declaration.samples != 1) test_case.resources[resource].samples = declaration.samples;
      }
      index = resource;
    };
    for (Descriptor& descriptor : test_case.descriptors) {
      if (descriptor.kind == Descriptor::Kind::kSampler) continue;
      use(descriptor.resource, descriptor.kind != Descriptor::Kind::kUniformBuffer &&
                                   descriptor.kind != Descriptor::Kind::kStorageBuffer);
      // Bound as an image, a plain buffer is one texel.
      Resource& resource = test_case.resources[descriptor.resource];
      if (IsImage(descriptor.kind) && resource.width == 0) resource.width = resource.height = 1;
    }
    if (Draw* draw = std::get_if<Draw>(&test_case.work)) {
      for (Draw::Attribute& attribute : draw->attributes) use(attribute.resource, false);
      for (Draw::ColorAttachment& attachment : draw->attachments) use(attachment.resource, true);
      if (draw->depth.attachment) use(*draw->depth.attachment, true);
    }
    return test_case;
  }

  // Empty unless it is an indexed draw.
  absl::StatusOr<std::vector<uint32_t>> IndicesOf(const Run& run) const {
    if (!run.is_indexed) return std::vector<uint32_t>();
    const BufferState& buffer = buffers_[*script_.pipelines[run.pipeline].indices];
    return LoadIndices(*buffer.declaration, buffer.contents, std::get<Draw>(run.work).vertex_count);
  }

  void Do(const Run& run) {
    holders_.clear();
    result_.outcome = {};
    const absl::StatusOr<std::vector<uint32_t>> indices = IndicesOf(run);
    if (!indices.ok()) {
      result_.outcome = OutcomeOf(indices.status());
      return;
    }
    TestCase made = MakeCase(run, holders_);
    absl::Status fits = run.is_indexed ? ExpandIndices(*indices, made) : absl::OkStatus();
    cases_.remove_if([&](const TestCase& earlier) {
      return std::ranges::count(buffers_, &earlier, &BufferState::last_case) == 0;
    });
    const TestCase& test_case = cases_.emplace_back(std::move(made));
    if (fits.ok()) fits = CheckScriptCase(test_case).status();
    result_.outcome = fits.ok() ? executor_.Run(test_case) : OutcomeOf(fits);
    for (uint32_t i = 0; i < holders_.size() && i < result_.outcome.outputs.size(); ++i) {
      BufferState& buffer = buffers_[holders_[i]];
      Output& output = result_.outcome.outputs[i];
      if (IsWritable(test_case, i)) {
        CarryDoubts(test_case.resources[i].bytes, buffer.contents.certainty, output);
      } else {
        output.certainty = std::move(buffer.contents.certainty);
      }
      buffer.contents = std::move(output);
      buffer.last_case = &test_case;
      buffer.last_resource = i;
    }
  }

  // Before another command than RUN changes a buffer.
  void CopyOutputsToResult() {
    for (size_t i = 0; i < holders_.size() && i < result_.outcome.outputs.size(); ++i) {
      result_.outcome.outputs[i] = buffers_[holders_[i]].contents;
    }
    holders_.clear();
  }

  void Do(const ClearColor& command) { clear_colors_[command.pipeline] = command.color; }

  void Do(const ClearDepth& command) { clear_depths_[command.pipeline] = command.depth; }

  void Do(const Clear& clear) {
    CopyOutputsToResult();
    const Pipeline& pipeline = script_.pipelines[clear.pipeline];
    const Draw& draw = pipeline.draw;
    for (const auto& attachment : draw.attachments) {
      const bool is_later_level = pipeline.attachment_levels.contains(attachment.location);
      ClearTexels(clear_colors_[clear.pipeline],
                  is_later_level ? uint64_t{draw.width} * draw.height : UINT64_MAX,
                  buffers_[attachment.resource]);
    }
    if (!draw.depth.attachment) return;
    const float depth = clear_depths_.try_emplace(clear.pipeline, 1).first->second;
    ClearTexels({depth}, UINT64_MAX, buffers_[*draw.depth.attachment]);
  }

  void Do(const Copy& copy) {
    CopyOutputsToResult();
    BufferState& to = buffers_[copy.to];
    const Buffer* declaration = to.declaration;
    to = buffers_[copy.from];
    to.declaration = declaration;
  }

  void Do(const Update& update) {
    CopyOutputsToResult();
    BufferState& buffer = buffers_[update.buffer];
    Output& contents = buffer.contents;
    if (const size_t end = update.offset + update.bytes.size(); end > contents.bytes.size()) {
      contents.bytes.resize(end);
      buffer.last_case = nullptr;
    }
    std::ranges::copy(update.bytes, &contents.bytes[update.offset]);
    if (contents.certainty.empty()) return;
    contents.certainty.resize(contents.bytes.size(), Certainty::kCertain);
    std::fill_n(&contents.certainty[update.offset], update.bytes.size(), Certainty::kCertain);
  }

  template <typename Expectation>
  void Do(const Expectation& expectation) {
    const absl::StatusOr<Verdict> verdict = Check(expectation, buffers_);
    if (!verdict.ok()) {
      result_.outcome = OutcomeOf(verdict.status());
      return;
    }
    ++result_.expectations;
    result_.values_compared += verdict->compared;
    result_.values_undefined += verdict->undefined;
    if (!verdict->failure) return;
    result_.failures.push_back(
        absl::StrCat(script_.path, ":", result_.line, ": ", *verdict->failure));
  }

  Script script_;
  Executor& executor_;
  std::vector<BufferState> buffers_;
  // Those that buffers refer to, and the last.
  std::list<TestCase> cases_;
  // The buffers that hold the last case's outputs for now.
  std::vector<uint32_t> holders_;
  // By pipeline.
  std::map<uint32_t, std::array<float, 4>> clear_colors_;
  std::map<uint32_t, float> clear_depths_;
  ScriptResult result_;
};

}  // namespace

ScriptResult RunScript(Script script, Executor& executor) {
  return Runner(std::move(script), executor).RunAll();
}

}  // namespace morph::amber
