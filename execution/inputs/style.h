// The ways in which generated inputs may depart from the tame ones, for a search to try.

#ifndef EXECUTION_INPUTS_STYLE_H_
#define EXECUTION_INPUTS_STYLE_H_

#include <cstdint>
#include <vector>

namespace morph {

// A number that a shader compares against.
struct ComparedConstant {
  bool is_float = false;
  // Sign-extended, if it is an integer.
  int64_t integer = 0;
  double real = 0;

  bool operator==(const ComparedConstant&) const = default;
};

struct InputStyle {
  enum class Values {
    kTame,
    kZeroOrOne,
    // Integers from 0 to 3, and floats between 0 and 1/4.
    kSmall,
    // Floats between -2 and 2.
    kSigned,
    // Powers of two from 8 to 256, and floats up to 64.
    kLarge,
    // Every integer is the same one of those powers.
    kLargeAndEqual,
    // Each value is in one of the four styles above kLargeAndEqual.
    kMixed,
    // Integers count up from 0, so that as indices they do not collide.
    kAscending,
    // Half are such as 0, -1 and the least and greatest of their type.
    kEdges,
    // Every integer is 1, so that a count lets one invocation work.
    kOnes,
  };
  // Which of a resource's scalars get a compared constant. The even or odd ones all get the first
  // constant, and the scalars between them avoid every one.
  enum class Planting { kEven, kOdd, kRandom };

  // Of uniforms and push constants.
  Values parameters = Values::kTame;
  // Of everything else.
  Values data = Values::kTame;
  std::vector<ComparedConstant> planted = {};
  Planting planting = Planting::kRandom;
  // A buffer whose integers the shader turns into floats, bit for bit, gets the bits of floats.
  bool has_floats_in_words = false;
  // All the texels of a sampled image are alike, so that no sample is fragile for lying on an edge.
  bool has_plain_images = false;
  // Every image whose level the shader chooses has mip levels, and not only those that need them.
  bool has_mip_levels = false;
  // One workgroup, pixel or instance, which cannot race with another.
  bool is_single = false;
  // Runtime arrays are 16 times as long.
  bool is_roomy = false;
  // A workgroup whose width is a specialization constant of 1 is 8 wide.
  bool widens_workgroups = false;
  // Runtime arrays of descriptors are 8 times as long.
  bool has_many_descriptors = false;
};

}  // namespace morph

#endif  // EXECUTION_INPUTS_STYLE_H_
