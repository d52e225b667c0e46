#include "execution/picture.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "execution/comparison.h"
#include "execution/format.h"
#include "png.h"

namespace morph {
namespace {

using Pixel = std::array<uint8_t, 4>;

// `offset` is that of the texel.
Pixel PixelAt(const Format& format, const Bytes& bytes, size_t offset) {
  const Format shown =
      ScalarFormat(HoldsIntegers(format) ? Format::Kind::kUint : Format::Kind::kUnorm, 8);
  Pixel pixel = {0, 0, 0, 255};
  for (uint32_t channel = 0; channel < ChannelCount(format); ++channel) {
    const uint64_t bits = LoadChannel(format, channel, bytes, offset);
    pixel[channel] = BitsOf(shown, ValueOf(ChannelFormat(format, channel), bits));
  }
  return pixel;
}

absl::StatusOr<std::string> Encode(const Resource& image,
                                   absl::FunctionRef<Pixel(size_t offset)> pixel_at) {
  std::vector<Pixel> pixels(size_t{image.width} * image.height * image.depth);
  for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = pixel_at(i * image.format->size());
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = image.width,
                   .height = image.height * image.depth,
                   .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = 0;
  std::string bytes;
  // The first pass only measures.
  for (const bool is_measuring : {true, false}) {
    bytes.resize(size);
    if (!png_image_write_to_memory(&png, is_measuring ? nullptr : bytes.data(), &size, 0,
                                   pixels.data(), 0, nullptr)) {
      return absl::InvalidArgumentError(absl::StrCat("cannot make a PNG: ", png.message));
    }
  }
  return bytes;
}

}  // namespace

std::optional<uint32_t> PictureOf(const TestCase& test_case) {
  const Draw* draw = std::get_if<Draw>(&test_case.work);
  if (draw != nullptr && !draw->attachments.empty()) return draw->attachments[0].resource;
  // A shader that reads one storage image and writes another usually binds its result last.
  std::optional<uint32_t> last;
  for (const Descriptor& descriptor : test_case.descriptors) {
    if (descriptor.kind == Descriptor::Kind::kStorageImage) last = descriptor.resource;
  }
  return last;
}

absl::StatusOr<std::string> EncodePng(const Resource& image, const Output& output) {
  return Encode(image, [&](size_t offset) { return PixelAt(*image.format, output.bytes, offset); });
}

absl::StatusOr<std::string> EncodeDifferencePng(const Resource& image, const Output& reference,
                                                const Output& other) {
  const std::vector<Agreement> verdicts = CompareBytes(reference, other);
  return Encode(image, [&](size_t offset) -> Pixel {
    const Agreement worst =
        std::ranges::max(absl::MakeSpan(verdicts).subspan(offset, image.format->size()));
    if (worst == Agreement::kDifferent) return {255, 0, 0, 255};
    if (worst == Agreement::kExcused) return {255, 255, 0, 255};
    const Pixel pixel = PixelAt(*image.format, reference.bytes, offset);
    const auto grey = static_cast<uint8_t>((pixel[0] + pixel[1] + pixel[2]) / 8);
    return {grey, grey, grey, 255};
  });
}

}  // namespace morph
