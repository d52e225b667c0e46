#include "reducer/test_case_reducer.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "execution/case_check.h"
#include "execution/device_addresses.h"
#include "execution/format.h"
#include "execution/mip_levels.h"
#include "execution/ports.h"

namespace morph {
namespace {

constexpr size_t kWord = 4;

// Calls `visit` on each index into the case's resources.
void ForEachResourceIndex(TestCase& test_case, absl::FunctionRef<void(uint32_t&)> visit) {
  for (Descriptor& descriptor : test_case.descriptors) {
    if (descriptor.kind != Descriptor::Kind::kSampler) visit(descriptor.resource);
  }
  if (Draw* draw = std::get_if<Draw>(&test_case.work)) {
    for (Draw::Attribute& attribute : draw->attributes) visit(attribute.resource);
    for (Draw::ColorAttachment& attachment : draw->attachments) visit(attachment.resource);
    if (draw->depth.attachment) visit(*draw->depth.attachment);
  }
  if (LoneStage* stage = std::get_if<LoneStage>(&test_case.work)) {
    for (LoneStage::Port& port : stage->ports) visit(port.resource);
  }
}

void DropUnboundResources(TestCase& test_case) {
  std::vector<bool> is_bound(test_case.resources.size());
  ForEachResourceIndex(test_case, [&](uint32_t& index) { is_bound[index] = true; });
  std::vector<uint32_t> new_index;
  std::vector<Resource> bound;
  for (size_t i = 0; i < is_bound.size(); ++i) {
    new_index.push_back(bound.size());
    if (is_bound[i] || test_case.resources[i].device_address != 0) {
      bound.push_back(std::move(test_case.resources[i]));
    }
  }
  ForEachResourceIndex(test_case, [&](uint32_t& index) { index = new_index[index]; });
  test_case.resources = std::move(bound);
}

// What pointed to them becomes null.
void DropBuffersAt(absl::Span<const uint64_t> addresses, TestCase& test_case) {
  for (Resource& resource : test_case.resources) {
    if (std::ranges::count(addresses, resource.device_address) != 0) resource.device_address = 0;
  }
  DropUnboundResources(test_case);
  const auto clear = [&](const std::set<uint32_t>& offsets, Bytes& bytes) {
    for (uint32_t offset : offsets) {
      if (BufferAtAddress(test_case, LoadComponent(kAddressFormat, bytes, offset)) == nullptr) {
        StoreComponent(kAddressFormat, 0, bytes, offset);
      }
    }
  };
  for (Resource& resource : test_case.resources) clear(resource.address_offsets, resource.bytes);
  clear(test_case.push_constant_address_offsets, test_case.push_constants);
}

// Keeps the top left corner of each attachment. The triangles shrink with the picture.
void ResizePicture(TestCase& test_case, uint32_t width, uint32_t height) {
  Draw& draw = std::get<Draw>(test_case.work);
  draw.width = width;
  draw.height = height;
  const auto crop = [&](Resource& picture) {
    const size_t texel = picture.format->size();
    Bytes corner;
    for (size_t row = 0; row < height; ++row) {
      const uint8_t* first = &picture.bytes[row * picture.width * texel];
      corner.insert(corner.end(), first, first + width * texel);
    }
    picture = {picture.name, corner, picture.format, width, height};
  };
  for (const Draw::ColorAttachment& attachment : draw.attachments) {
    crop(test_case.resources[attachment.resource]);
  }
  if (draw.depth.attachment) crop(test_case.resources[*draw.depth.attachment]);
}

void KeepLevels(Resource& image, uint32_t count) {
  image.levels = count;
  image.bytes.resize(TexelsBefore(image, count) * image.format->size());
}

void KeepInstances(TestCase& test_case, uint32_t count) {
  LoneStage& stage = std::get<LoneStage>(test_case.work);
  stage.instances = count;
  for (const Port& port : stage.ports) {
    if (port.kind == Port::Kind::kShaderRecord) continue;
    Resource& table = test_case.resources[port.resource];
    table.bytes.resize(size_t{count} * port.rows * port.columns * ColumnSize(table));
  }
}

class InputReducer {
 public:
  InputReducer(TestCase test_case, const TestCaseTest& test, const ReduceOptions& options)
      : result_{std::move(test_case)}, test_(test), options_(options) {}

  void ReduceWork() {
    if (const Draw* draw = std::get_if<Draw>(&best().work)) {
      const uint32_t width = draw->width, height = draw->height;
      Lower(std::max(width, height), 1, [&](TestCase& smaller, uint32_t size) {
        ResizePicture(smaller, std::min(size, width), std::min(size, height));
      });
      return;
    }
    if (const LoneStage* stage = std::get_if<LoneStage>(&best().work)) {
      Lower(stage->instances, 1, KeepInstances);
      return;
    }
    for (size_t axis = 0; axis < 3; ++axis) {
      Lower(std::get<Dispatch>(best().work).workgroups[axis], 1,
            [&](TestCase& smaller, uint32_t count) {
              std::get<Dispatch>(smaller.work).workgroups[axis] = count;
            });
    }
  }

  absl::Status ReduceShader(const std::function<RunValues(const TestCase&)>& values_of) {
    if (is_over()) return absl::OkStatus();
    const auto with = [&](absl::Span<const uint32_t> words) {
      TestCase candidate = best();
      candidate.shaders.back().words.assign(words.begin(), words.end());
      return candidate;
    };
    ReduceOptions options = options_;
    options.trusts_input = true;
    options.max_calls -= result_.calls;
    if (values_of) options.values_of = [&](auto words) { return values_of(with(words)); };
    const auto test = [&](absl::Span<const uint32_t> words) -> absl::StatusOr<bool> {
      const TestCase candidate = with(words);
      if (!CheckInterpreterCase(candidate).ok()) return false;
      ++result_.calls;
      return test_(candidate);
    };
    MORPH_ASSIGN_OR_RETURN(const Reduced reduced,
                           Reduce(best().shaders.back().words, test, options));
    result_.test_case = with(reduced.words);
    result_.interruption = reduced.interruption;
    return absl::OkStatus();
  }

  void ReduceResources() {
    DropUnusedBindings();
    DropDeviceBuffers();
    for (size_t i = 0; i < best().resources.size(); ++i) {
      const auto is_of_it = [&](const Descriptor& descriptor) {
        return descriptor.kind != Descriptor::Kind::kSampler && descriptor.resource == i;
      };
      // Vertices and a picture's background show where the shader ran.
      const Port* port = PortOf(best(), i);
      const bool is_input = port != nullptr && !IsWritable(*port, best().shaders[0].stage);
      if (!is_input && best().resources[i].device_address == 0 &&
          std::ranges::none_of(best().descriptors, is_of_it)) {
        continue;
      }
      if (!is_input && !best().resources[i].format) {
        Lower(best().resources[i].bytes.size() / kWord, 1, [&](TestCase& smaller, uint32_t words) {
          smaller.resources[i].bytes.resize(words * kWord);
          std::erase_if(smaller.resources[i].address_offsets,
                        [&](uint32_t offset) { return offset + sizeof(uint64_t) > words * kWord; });
        });
      }
      if (best().resources[i].format) {
        Lower(best().resources[i].levels, 1,
              [&](TestCase& smaller, uint32_t count) { KeepLevels(smaller.resources[i], count); });
      }
      ZeroWords([i](TestCase& test_case) -> Bytes& { return test_case.resources[i].bytes; });
    }
    ZeroWords([](TestCase& test_case) -> Bytes& { return test_case.push_constants; });
  }

  ReducedTestCase result() && { return std::move(result_); }

 private:
  const TestCase& best() const { return result_.test_case; }
  bool is_over() const { return !result_.interruption.ok(); }

  bool Try(absl::FunctionRef<void(TestCase&)> change) {
    if (is_over()) return false;
    TestCase candidate = best();
    change(candidate);
    if (!CheckInterpreterCase(candidate).ok()) return false;
    if (options_.should_stop && options_.should_stop()) {
      result_.interruption = absl::CancelledError("interrupted");
    } else if (result_.calls >= options_.max_calls) {
      result_.interruption = absl::ResourceExhaustedError(
          absl::StrCat("the limit of ", options_.max_calls, " calls is reached"));
    }
    if (is_over()) return false;
    ++result_.calls;
    const absl::StatusOr<bool> answer = test_(candidate);
    result_.interruption = answer.status();
    if (answer.value_or(false)) result_.test_case = std::move(candidate);
    return answer.value_or(false);
  }

  // Tries `least`, and then its doubles below `now`.
  void Lower(uint64_t now, uint64_t least, absl::FunctionRef<void(TestCase&, uint32_t)> set) {
    for (uint64_t size = least; size < now; size *= 2) {
      if (Try([&](TestCase& smaller) { set(smaller, size); })) return;
    }
  }

  // The check refuses to drop what a shader uses, so most of these cost no call.
  void DropUnusedBindings() {
    for (size_t i = best().descriptors.size(); i-- > 0;) {
      Try([&](TestCase& smaller) {
        smaller.descriptors.erase(smaller.descriptors.begin() + static_cast<ptrdiff_t>(i));
        DropUnboundResources(smaller);
      });
    }
    if (!best().push_constants.empty()) {
      Try([](TestCase& smaller) {
        smaller.push_constants = {};
        smaller.push_constant_address_offsets = {};
      });
    }
    for (size_t i = 0; i < best().shaders.size(); ++i) {
      if (best().shaders[i].specialization.empty()) continue;
      Try([&](TestCase& smaller) { smaller.shaders[i].specialization.clear(); });
    }
  }

  // There may be hundreds, so it halves each range of them that cannot go.
  void DropDeviceBuffers() {
    std::vector<uint64_t> addresses;
    for (const Resource& resource : best().resources) {
      if (resource.device_address != 0) addresses.push_back(resource.device_address);
    }
    std::vector<absl::Span<const uint64_t>> ranges = {addresses};
    while (!addresses.empty() && !ranges.empty() && !is_over()) {
      const absl::Span<const uint64_t> range = ranges.back();
      ranges.pop_back();
      if (Try([&](TestCase& smaller) { DropBuffersAt(range, smaller); }) || range.size() == 1) {
        continue;
      }
      ranges.insert(ranges.end(), {range.first(range.size() / 2), range.subspan(range.size() / 2)});
    }
  }

  // Halves each range that cannot be zero, larger ones first, for a bounded number of calls.
  void ZeroWords(absl::FunctionRef<Bytes&(TestCase&)> bytes_of) {
    constexpr uint32_t kMostCalls = 24;
    const uint32_t last_call = result_.calls + kMostCalls;
    std::vector<std::pair<size_t, size_t>> ranges = {{0, bytes_of(result_.test_case).size()}};
    for (size_t next = 0; next < ranges.size() && result_.calls < last_call && !is_over(); ++next) {
      const auto [begin, size] = ranges[next];
      const uint8_t* first = bytes_of(result_.test_case).data() + begin;
      if (std::all_of(first, first + size, std::logical_not())) continue;
      const auto zero = [&](TestCase& simpler) {
        std::fill_n(bytes_of(simpler).data() + begin, size, 0);
      };
      if (Try(zero) || size < 2 * kWord) continue;
      const size_t half = size / kWord / 2 * kWord;
      ranges.insert(ranges.end(), {{begin, half}, {begin + half, size - half}});
    }
  }

  ReducedTestCase result_;
  const TestCaseTest& test_;
  const ReduceOptions& options_;
};

}  // namespace

ReducedTestCase ReduceInputs(TestCase test_case, const TestCaseTest& test,
                             const ReduceOptions& options) {
  InputReducer reducer(std::move(test_case), test, options);
  reducer.ReduceWork();
  reducer.ReduceResources();
  return std::move(reducer).result();
}

absl::StatusOr<ReducedTestCase> ReduceTestCase(
    TestCase test_case, const TestCaseTest& test, const ReduceOptions& options,
    const std::function<RunValues(const TestCase&)>& values_of) {
  InputReducer reducer(std::move(test_case), test, options);
  reducer.ReduceWork();
  MORPH_RETURN_IF_ERROR(reducer.ReduceShader(values_of));
  reducer.ReduceWork();
  reducer.ReduceResources();
  return std::move(reducer).result();
}

}  // namespace morph
