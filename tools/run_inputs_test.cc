// Faults that show only on the right inputs.

#include <string>
#include <vector>

#include "core/ir/assembly.h"
#include "execution/input_search.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/run_pair.h"

namespace morph {
namespace {

class Inputs : public RunPair {
 protected:
  void ExpectNoticedWithAnySeed(std::string_view from, std::string_view to) const {
    for (const char* seed : {"--seed=0", "--seed=1", "--seed=2", "--seed=3"}) {
      EXPECT_THAT(Changing(from, to, seed), Differs()) << seed;
    }
  }
};

TEST_F(Inputs, HoldTheConstantsThatAreComparedAgainst) {
  Given("comp", R"(
      layout(binding = 0) buffer B { uint d[]; };
      void main() {
        for (uint i = 0; i < 2; i++) {
          bool leave = false;
          switch (0) {
            default:
              if (d[i] == 5u) break;
              if (d[i] == 6u) { leave = true; break; }
              d[i] = i + 40u;
          }
          if (leave) break;
        }
      })");
  ExpectNoticedWithAnySeed("leave = true;", "");
  Given("comp", R"(
      layout(binding = 0) uniform U { int mode; float level; };
      layout(binding = 1) buffer B { int r; };
      void main() {
        switch (mode) { case -7000: r = 1001; }
        if (level > 5000) r = 1002;
      })");
  ExpectNoticedWithAnySeed("1001", "1003");
  ExpectNoticedWithAnySeed("1002", "1003");
}

TEST_F(Inputs, GrowToHoldALargeTable) {
  Given("comp", R"(
      layout(binding = 0) buffer T { uint table[]; };
      layout(binding = 1) buffer B { uint r; };
      void main() { r = table[100000] + 700; })");
  ExpectNoticedWithAnySeed("700", "800");
}

TEST_F(Inputs, GetPastGuardsOnPackedFields) {
  Given("comp", R"(
      layout(push_constant) uniform P { uint packed; };
      layout(binding = 0) buffer B { uint r; };
      void main() {
        if ((packed >> 12 & 7) == 0) return;
        r = 700 / (packed >> 20 & 3) + 700 / (1 - (packed >> 31));
      })");
  ExpectNoticedWithAnySeed("r = 700", "r = 800");
}

TEST_F(Inputs, VaryFlatInputs) {
  Given("frag", R"(
      layout(location = 0) flat in int mode;
      layout(location = 0) out int c;
      void main() { c = 1; if (mode == -7000) c = 700; })");
  ExpectNoticedWithAnySeed("c = 700", "c = 800");
}

TEST_F(Inputs, GiveEachKindAtOneBindingItsOwnDescriptor) {
  Given("comp", R"(
      layout(binding = 0) uniform U { int given; };
      layout(binding = 0) uniform isampler2D table;
      layout(binding = 0) buffer B { int r; };
      void main() { r = 700 * given + texelFetch(table, ivec2(1), 0).x; })");
  EXPECT_THAT(Changing("ivec2(1)", "ivec2(2)"), Differs());
  EXPECT_THAT(Changing("700 * given", "given * 700"), Agrees());
  EXPECT_THAT(Alone("--on=vulkan"), Exits(4, "at set 0, binding 0"));
}

TEST_F(Inputs, FillADescriptorHeap) {
  Given("comp", R"(
      #extension GL_EXT_descriptor_heap : require
      #extension GL_EXT_nonuniform_qualifier : require
      #extension GL_EXT_samplerless_texture_functions : require
      layout(descriptor_heap) uniform itexture2D tables[];
      layout(descriptor_heap) buffer B { int r; } results[];
      void main() { results[2].r = 700 + texelFetch(tables[5], ivec2(1), 0).x; })");
  EXPECT_THAT(Changing("tables[5]", "tables[6]"), Differs());
  EXPECT_THAT(Changing("results[2]", "results[3]"), Differs());
  EXPECT_THAT(Changing("700 +", "1400 / 2 +"), Agrees());
  EXPECT_THAT(Alone("--on=vulkan"), Exits(4, "unsupported"));
}

TEST_F(Inputs, HoldTheLeastInteger) {
  Given("comp", R"(
      layout(local_size_x = 64) in;
      layout(binding = 0) buffer B { int v[]; };
      void main() { int x = v[gl_GlobalInvocationID.x]; v[gl_GlobalInvocationID.x] = (-x) / 6; })");
  ExpectNoticedWithAnySeed("(-x) / 6", "x / -6");
}

TEST_F(Inputs, HoldFloatsWhereWordsAreReadAsFloats) {
  Given("comp", R"(
      layout(binding = 0) readonly buffer Raw { uint word[]; };
      layout(binding = 1) buffer Out { vec4 r; };
      float cell(int row, int col) { return uintBitsToFloat(word[row * 4 + col]); }
      void main() {
        for (int i = 0; i < 4; i++) {
          r[i] = dot(vec4(cell(i, 0), cell(i, 1), cell(i, 2), cell(i, 3)), vec4(1, 2, 3, 0.5));
        }
      })");
  ExpectNoticedWithAnySeed("row * 4 + col", "col * 4 + row");
}

TEST_F(Inputs, HaveCountsLargeEnoughToDoWork) {
  Given("comp", R"(
      layout(local_size_x = 64) in;
      layout(push_constant) uniform P { uint elements; };
      layout(binding = 0) readonly buffer Q { uint words[]; };
      layout(binding = 1) writeonly buffer D { uint nibbles[]; };
      void main() {
        uint block = gl_GlobalInvocationID.x;
        if (block >= elements / 8u) return;
        for (uint i = 0; i < 4; i++) nibbles[block * 4 + i] = (words[block] >> (4 * i)) & 15u;
      })");
  ExpectNoticedWithAnySeed("(4 * i)", "i");
}

TEST_F(Inputs, AreFoundWhereTheSeedsOwnAreUndefined) {
  Given("comp", R"(
      layout(binding = 0) uniform U { int i; };
      layout(binding = 1) buffer B { int v[1]; };
      void main() { v[i] = 1000; })");
  EXPECT_THAT(Alone(), Exits(3, "out-of-bounds"));
  EXPECT_THAT(Changing("1000", "1001"), Differs("others are used"));
}

TEST_F(Inputs, IncludeAPlainImageWhereEverySampleIsOnAnEdge) {
  Given("comp", R"(
      layout(binding = 0) uniform sampler2D t;
      layout(binding = 1) buffer B { float v; };
      void main() { v = 100 + textureLod(t, vec2(1), 0).r; })");
  EXPECT_THAT(Changing("100", "200"), Differs());
}

TEST_F(Inputs, ThatShowNothingAreSaidTo) {
  Given("comp", R"(
      layout(binding = 0) buffer B { uint v; };
      void main() { if (v * v == 3u) v = 1; })");
  EXPECT_THAT(Changing("v = 1", "v = 2"), Exits(0, "the comparison showed nothing"));
}

TEST_F(Inputs, GiveConstantsThatShareAnIdOneValue) {
  Given("comp", R"(
      layout(constant_id = 0) const uint WIDTH = 8;
      layout(local_size_x_id = 0) in;
      layout(binding = 0) buffer B { uint v[]; };
      shared uint tile[WIDTH];
      void main() {
        tile[gl_LocalInvocationID.x] = 1000 + gl_LocalInvocationID.x;
        barrier();
        uint best = 0;
        for (uint i = 0; i < WIDTH; i++) if (tile[i] > best) best = tile[i];
        v[gl_GlobalInvocationID.x] = best;
      })");
  EXPECT_THAT(Alone(), Exits(0, "v[0]): 1007\n"));
}

TEST_F(Inputs, WidenAWorkgroupOfOne) {
  Given("comp", R"(
      layout(local_size_x_id = 0) in;
      shared uint s[gl_WorkGroupSize.x];
      layout(binding = 0) buffer O { uint o[]; };
      void main() {
        uint l = gl_LocalInvocationID.x;
        s[l] = o[gl_GlobalInvocationID.x];
        barrier();
        for (uint d = gl_WorkGroupSize.x / 2; d > 0; d /= 2) {
          if (l < d) s[l] += s[l + d];
          barrier();
        }
        o[gl_GlobalInvocationID.x] = s[0] + 1;
      })");
  ExpectNoticedWithAnySeed("s[l] +=", "s[l] -=");
}

TEST_F(Inputs, CombineAnArrayOfImagesWithTheSamplerAtItsBinding) {
  for (const char* declarations :
       {"layout(binding = 0) uniform texture2D picture[2]; layout(binding = 0) uniform sampler "
        "how;",
        "layout(binding = 0) uniform texture2D picture[2]; layout(binding = 0) uniform sampler "
        "many[3];\n#define how many[2]\n"}) {
    Given("frag", absl::StrCat(declarations, R"(
        layout(location = 0) in vec2 at;
        layout(location = 0) out vec4 colour;
        void main() { colour = texture(sampler2D(picture[1], how), at); })"));
    EXPECT_THAT(Changing("picture[1]", "picture[0]", "--size=4"), Differs());
    EXPECT_THAT(Alone("--on=vulkan"), Agrees());
  }
}

TEST_F(Inputs, AreFewAndFollowFromTheSeed) {
  Given("comp", R"(
      layout(binding = 0) buffer B { int v; };
      void main() {
        switch (v) { case 300: v = 1; break; case 400: v = 2; break; case 500: v = 3; }
      })");
  const TestCase first = GenerateTestCase(Compile(source_), {}, 0).value();
  const auto search = [&](uint32_t most_inputs) {
    std::vector<Bytes> buffers;
    for (const FoundInput& input : SearchInputs(first, {}, 0, {.most_inputs = most_inputs})) {
      buffers.push_back(input.test_case.resources[0].bytes);
    }
    return buffers;
  };
  EXPECT_EQ(search(6).size(), 6);
  EXPECT_EQ(search(8), search(8));
  EXPECT_THAT(search(1), testing::ElementsAre(first.resources[0].bytes));
}

TEST_F(Inputs, AreMadeForEveryEntryPoint) {
  const auto storing = [](std::string_view name, std::string_view value) {
    return Save(name, Assemble(absl::StrCat(R"(
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpEntryPoint GLCompute %broken "broken"
        OpEntryPoint Vertex %vertex "main" %out
        OpExecutionMode %main LocalSize 1 1 1
        OpExecutionMode %broken LocalSize 1 1 1
        OpDecorate %out Location 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %pointer = OpTypePointer Output %uint
        %out = OpVariable %pointer Output
        %value = OpConstant %uint )",
                                            value, R"(
        %main = OpFunction %void None %fn
        %first = OpLabel
        OpReturn
        OpFunctionEnd
        %broken = OpFunction %void None %fn
        %second = OpLabel
        OpUnreachable
        OpFunctionEnd
        %vertex = OpFunction %void None %fn
        %third = OpLabel
        OpStore %out %value
        OpReturn
        OpFunctionEnd)"),
                               Version(1, 0))
                          .value());
  };
  const std::string a = storing("a.spv", "1");
  const std::string b = storing("b.spv", "2");
  EXPECT_THAT(Tool({a, a}), Exits(0, "passed over the GLCompute entry point 'broken'"));
  EXPECT_THAT(Tool({a, b}), Differs("a.spv, in the Vertex entry point 'main'"));
  EXPECT_THAT(Tool({a, b, "--entry-point=broken"}), Exits(3, "OpUnreachable"));
}

}  // namespace
}  // namespace morph
