#include "execution/picture.h"

#include <cstdint>
#include <string>

#include "execution/test_shaders.h"
#include "gtest/gtest.h"
#include "png.h"

namespace morph {
namespace {

Bytes Decode(const absl::StatusOr<std::string>& file) {
  png_image png = {.version = PNG_IMAGE_VERSION};
  EXPECT_TRUE(png_image_begin_read_from_memory(&png, file->data(), file->size()));
  Bytes pixels(size_t{4} * png.width * png.height);
  EXPECT_TRUE(png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr));
  return pixels;
}

TEST(Picture, ClampsFloatsAndFillsMissingChannels) {
  const Resource image = {"", BytesOf<float>({0.2F, 9, -1, 1}), Format{Format::Kind::kFloat, 2, 32},
                          1, 2};
  EXPECT_EQ(Decode(EncodePng(image, {image.bytes})), (Bytes{51, 255, 0, 255, 0, 255, 0, 255}));
}

TEST(Picture, PutsRedFirst) {
  const Resource image = {"", {1, 2, 3, 4}, Format{.is_bgra = true}, 1, 1};
  EXPECT_EQ(Decode(EncodePng(image, {image.bytes})), (Bytes{3, 2, 1, 4}));
}

TEST(Picture, ShowsDifferencesInRedAndExcusesInYellow) {
  const Resource image = {"", {80, 80, 80}, Format{Format::Kind::kUnorm, 1, 8}, 3, 1};
  const Output reference = {image.bytes,
                            {Certainty::kCertain, Certainty::kCertain, Certainty::kFragile}};
  EXPECT_EQ(Decode(EncodeDifferencePng(image, reference, {{80, 81, 82}})),
            (Bytes{10, 10, 10, 255, 255, 0, 0, 255, 255, 255, 0, 255}));
}

}  // namespace
}  // namespace morph
