#include "execution/amber/runner.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "execution/amber/expectations.h"
#include "execution/case_check.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

// An executor takes its inputs as certain, so what it leaves alone keeps its earlier doubts.
void CarryDoubts(const Output& before, Output& after) {
  if (before.certainty.empty()) return;
  after.certainty.resize(after.bytes.size(), Certainty::kCertain);
  constexpr size_t kWord = 4;
  for (size_t start = 0; start < after.bytes.size(); start += kWord) {
    const size_t end = std::min(start + kWord, after.bytes.size());
    if (!std::equal(&after.bytes[start], after.bytes.data() + end, &before.bytes[start])) continue;
    // A value that was undefined may since have been set to the same bytes, so it is still checked.
    for (size_t i = start; i < end; ++i) {
      after.certainty[i] =
          std::max(after.certainty[i], std::min(before.certainty[i], Certainty::kFragile));
    }
  }
}

class Runner {
 public:
  Runner(const Script& script, Executor& executor) : script_(script), executor_(executor) {
    for (const Buffer& buffer : script.buffers) {
      buffers_.push_back({&buffer, {buffer.bytes}, buffer.width, buffer.height, buffer.depth});
    }
  }

  ScriptResult RunAll() && {
    for (const Command& command : script_.commands) {
      result_.line = command.line;
      std::visit([this](const auto& action) { Do(action); }, command.action);
      if (result_.outcome.kind != Outcome::Kind::kFinished) break;
    }
    return std::move(result_);
  }

 private:
  // `used` gets the buffer behind each resource.
  TestCase MakeCase(const Run& run, std::vector<uint32_t>& used) const {
    const Pipeline& pipeline = script_.pipelines[run.pipeline];
    TestCase test_case = {pipeline.shaders, {}, pipeline.descriptors, {}, run.work};
    const auto use = [&](uint32_t& index, bool has_texels) {
      const BufferState& buffer = buffers_[index];
      const uint32_t resource = std::ranges::find(used, index) - used.begin();
      if (resource == used.size()) {
        used.push_back(index);
        test_case.resources.push_back({buffer.declaration->name, buffer.contents.bytes});
      }
      if (has_texels) {
        test_case.resources[resource].format = buffer.declaration->type.column;
        test_case.resources[resource].width = buffer.width;
        test_case.resources[resource].height = buffer.height;
        test_case.resources[resource].depth = buffer.depth;
      }
      index = resource;
    };
    for (Descriptor& descriptor : test_case.descriptors) {
      if (descriptor.kind == Descriptor::Kind::kSampler) continue;
      use(descriptor.resource, descriptor.kind != Descriptor::Kind::kUniformBuffer &&
                                   descriptor.kind != Descriptor::Kind::kStorageBuffer);
    }
    if (Draw* draw = std::get_if<Draw>(&test_case.work)) {
      for (Draw::Attribute& attribute : draw->attributes) use(attribute.resource, false);
      for (Draw::ColorAttachment& attachment : draw->attachments) use(attachment.resource, true);
    }
    if (pipeline.push_constants) {
      test_case.push_constants = buffers_[*pipeline.push_constants].contents.bytes;
    }
    return test_case;
  }

  void Do(const Run& run) {
    std::vector<uint32_t> used;
    const TestCase& test_case = cases_[run.pipeline] = MakeCase(run, used);
    const absl::Status fits = CheckCase(test_case).status();
    result_.last_case = test_case;
    result_.outcome = fits.ok() ? executor_.Run(test_case) : OutcomeOf(fits);
    for (BufferState& buffer : buffers_) {
      if (buffer.last_case == &test_case) buffer.last_case = nullptr;
    }
    for (uint32_t i = 0; i < result_.outcome.outputs.size(); ++i) {
      BufferState& buffer = buffers_[used[i]];
      Output output = result_.outcome.outputs[i];
      CarryDoubts(buffer.contents, output);
      buffer.contents = std::move(output);
      buffer.last_case = &test_case;
      buffer.last_resource = i;
    }
  }

  void Do(const Clear& clear) {
    for (const auto& attachment : script_.pipelines[clear.pipeline].draw.attachments) {
      BufferState& buffer = buffers_[attachment.resource];
      const ElementType& type = buffer.declaration->type;
      buffer.contents = {Bytes(buffer.contents.bytes.size())};
      Bytes& bytes = buffer.contents.bytes;
      for (uint32_t channel = 0; channel < type.column.components; ++channel) {
        const uint64_t bits = BitsOf(type.column, clear.color[channel]);
        for (size_t texel = 0; texel + type.size() <= bytes.size(); texel += type.size()) {
          StoreComponent(type.column, bits, bytes, texel + *ChannelOffset(type.column, channel));
        }
      }
    }
  }

  void Do(const Copy& copy) {
    BufferState& to = buffers_[copy.to];
    const Buffer* declaration = to.declaration;
    to = buffers_[copy.from];
    to.declaration = declaration;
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

  const Script& script_;
  Executor& executor_;
  std::vector<BufferState> buffers_;
  // The last case of each pipeline.
  std::map<uint32_t, TestCase> cases_;
  ScriptResult result_;
};

}  // namespace

ScriptResult RunScript(const Script& script, Executor& executor) {
  return Runner(script, executor).RunAll();
}

}  // namespace morph::amber
