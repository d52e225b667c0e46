#include "execution/inputs/coverage.h"

#include <cstdint>
#include <vector>

#include "execution/inputs/tame_values.h"

namespace morph {
namespace {

constexpr uint32_t kCellsAcross = 8;
constexpr uint32_t kPatchSize = 4;

void AddRectangle(float left, float top, float right, float bottom, std::vector<float>& corners) {
  corners.insert(corners.end(),
                 {left, top, left, bottom, right, top, right, top, left, bottom, right, bottom});
}

}  // namespace

std::vector<float> CoverAll() {
  std::vector<float> corners;
  AddRectangle(-1, -1, 1, 1, corners);
  return corners;
}

std::vector<float> CoverPatches(uint32_t picture_size, uint64_t seed) {
  const uint32_t cell_size = picture_size / kCellsAcross;
  if (cell_size <= kPatchSize) return CoverAll();
  TameValues values(seed, {picture_size}, TameValues::Purpose::kParameters);
  const auto start_in = [&](uint32_t cell) {
    return cell * cell_size + values.Below(cell_size - kPatchSize + 1);
  };
  const auto position = [&](uint32_t pixel) {
    return static_cast<float>((2.0 * pixel - picture_size) / picture_size);
  };
  std::vector<float> corners;
  for (uint32_t cell = 0; cell < kCellsAcross * kCellsAcross; ++cell) {
    const uint32_t x = start_in(cell % kCellsAcross);
    const uint32_t y = start_in(cell / kCellsAcross);
    AddRectangle(position(x), position(y), position(x + kPatchSize), position(y + kPatchSize),
                 corners);
  }
  return corners;
}

}  // namespace morph
