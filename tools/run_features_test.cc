// Device addresses, ray queries, cooperative matrices and printing, held against lavapipe.

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "execution/inputs/generator.h"
#include "execution/stored_case.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/run_pair.h"

namespace morph {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr char kOnVulkan[] = "--on=vulkan";

// The interpreter judged it, and excused nothing.
auto AgreesWhollyWithTheInterpreter() {
  return AllOf(Agrees(), HasSubstr("agrees with the interpreter"), Not(HasSubstr("warning")),
               Not(HasSubstr("fragile")));
}

// Of one module on the interpreter, which is judged for any driver.
auto IsCertain(const std::string& printed) {
  return AllOf(Exits(0, printed), Not(HasSubstr("fragile")), Not(HasSubstr("undefined")));
}

class DeviceAddresses : public RunPair {
 protected:
  std::string Running(std::string_view body, const std::string& flag = "--seed=0") {
    Given("comp", absl::StrCat(R"(
        #extension GL_EXT_buffer_reference2 : require
        #extension GL_EXT_buffer_reference_uvec2 : require
        #extension GL_ARB_gpu_shader_int64 : require
        layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint x; };
        layout(buffer_reference) buffer Row { uint v[]; };
        layout(push_constant) uniform P { Row a; Row b; };
        layout(binding = 0) buffer B { uint64_t wide; uvec2 pair; Row kept; uint o; };
        void main() {)",
                               body, "}"));
    return Alone(flag);
  }
};

TEST_F(DeviceAddresses, ReachADriverInPushConstants) {
  Given("comp", R"(
      #extension GL_EXT_buffer_reference : require
      layout(local_size_x = 4) in;
      layout(buffer_reference, std430) buffer Row { uint v[]; };
      layout(push_constant) uniform P { Row row; };
      void main() { row.v[gl_GlobalInvocationID.x] += 1u; })");
  EXPECT_THAT(Alone(kOnVulkan), AgreesWhollyWithTheInterpreter());
  Given("comp", R"(
      #extension GL_EXT_buffer_reference : require
      layout(local_size_x = 8) in;
      layout(buffer_reference, std430) buffer P { uint v[]; };
      layout(push_constant) uniform C { P a; P b; };
      void main() { uint i = gl_GlobalInvocationID.x; b.v[i] = a.v[i] * 3 + 1; })");
  EXPECT_THAT(Alone(kOnVulkan), AgreesWhollyWithTheInterpreter());
  EXPECT_THAT(Changing("* 3", "* 5", kOnVulkan), Differs("(push_constants.b)"));
  EXPECT_THAT(Alone(absl::StrCat("--amber=", testing::TempDir(), "/a.amber")),
              Exits(4, "in a script"));
}

TEST_F(DeviceAddresses, AreComparedWhereAShaderStoresThem) {
  Given("comp", R"(
      #extension GL_EXT_buffer_reference : require
      #extension GL_ARB_gpu_shader_int64 : require
      layout(buffer_reference) buffer Node;
      layout(buffer_reference) buffer Node { Node next; uint value; };
      layout(binding = 0) buffer B { Node head; };
      void main() {
        Node first = head, second = first.next, third = second.next;
        if (uint64_t(third.next) != 0) return;
        first.next = Node(0ul);
        second.next = first;
        third.next = second;
        head = third;
      })");
  EXPECT_THAT(Alone(kOnVulkan), AgreesWhollyWithTheInterpreter());
  EXPECT_THAT(Changing("head = third", "head = second", kOnVulkan), Differs());

  const TestCase made = GenerateTestCase(Compile(source_), {}, 0).value();
  const TestCase loaded = ParseCase(SerializeCase(made)).value();
  ASSERT_EQ(loaded.resources.size(), 4);
  for (const Resource& resource : loaded.resources) {
    EXPECT_THAT(resource.address_offsets, testing::ElementsAre(0));
  }
}

TEST_F(DeviceAddresses, LeaveDataThatLooksLikeThemAlone) {
  // Both are the case's first address.
  EXPECT_THAT(Running("wide = 1ul << 32; pair = uvec2(0, 1); o = a.v[0];", kOnVulkan),
              AgreesWhollyWithTheInterpreter());
  EXPECT_THAT(Running("o = a.v[0]; Row r = Row(1ul << 32); o += r.v[0];"),
              Exits(3, "in no buffer on a driver"));
  EXPECT_THAT(Running("o = b.v[0] + Row(uint64_t(a) + (1ul << 32)).v[0];"),
              Exits(3, "in no buffer on a driver"));
}

TEST_F(DeviceAddresses, HaveBitsThatAreFragileForADriver) {
  for (const char* body :
       {"wide = uint64_t(a);", "pair = uvec2(a);", "o = uint(uint64_t(a) >> 12);",
        "o = uint64_t(a) < uint64_t(b) ? 700 : 800;", "if (uint64_t(a) % 7 == 0) o = 700;",
        "o = uint(uint64_t(b) - uint64_t(a));", "o = uvec2(a).y == 0 ? 700 : 800;",
        "kept = Row(uint64_t(a) + 100000);", "kept = Row(12345ul);"}) {
    EXPECT_THAT(Running(body), Exits(0, "fragile")) << body;
  }
  EXPECT_THAT(Running("wide = uint64_t(a); pair = uvec2(b); o = uint(wide >> 12); a.v[0] = 700;",
                      kOnVulkan),
              AllOf(Agrees(), HasSubstr("fragile or undefined bytes that differ")));
  // An optimiser and its input get the same addresses.
  Running("wide = uint64_t(a);");
  EXPECT_THAT(Changing("uint64_t(a)", "uint64_t(b)"), Differs());
}

TEST_F(DeviceAddresses, SurviveBeingJoinedWithZero) {
  Given("comp", R"(
      #extension GL_EXT_buffer_reference : require
      #extension GL_EXT_buffer_reference_uvec2 : require
      layout(buffer_reference) buffer Row { uint v; };
      layout(push_constant) uniform P { Row row; uint n; };
      void main() { Row((uvec2(row) ^ (n - n)) | (n - n)).v = 1000; })");
  EXPECT_THAT(Alone("--on=vulkan"), Agrees());
}

TEST_F(DeviceAddresses, AreFollowedThroughArithmetic) {
  EXPECT_THAT(Running(R"(
      uint64_t start = uint64_t(a);
      for (uint64_t p = start; p < start + 16; p += 4) Word(p).x = uint(p - start) + 700;
      Word((start + 47) & ~15ul).x = uint64_t(a) == uint64_t(b) ? 1 : 800;
      uvec2 halves = uvec2(b);
      uint carry;
      halves.x = uaddCarry(halves.x, 32, carry);
      halves.y += carry;
      Row(halves).v[1] = 900;
      kept = Row(halves);
      (Word(b) + 3).x = 1000;)",
                      kOnVulkan),
              AgreesWhollyWithTheInterpreter());
  EXPECT_THAT(Running("Row(uvec2(uvec2(a).x, uvec2(b).y)).v[0] = 1;"),
              Exits(4, "a device address that is computed in this way"));
}

class RayQueries : public RunPair {
 protected:
  static constexpr std::string_view kHeader = R"(
      #extension GL_EXT_ray_query : require
      #extension GL_EXT_ray_flags_primitive_culling : require
      layout(binding = 0) uniform accelerationStructureEXT scene;
      rayQueryEXT q;
      void Start(uint flags, vec3 direction, float end) {
        rayQueryInitializeEXT(q, scene, flags, 255, vec3(0), 0, direction, end);
      }
      int Type() { return 500 + int(rayQueryGetIntersectionTypeEXT(q, true)); }
      int Finish() { while (rayQueryProceedEXT(q)) {} return Type(); }
      )";

  std::string Running(std::string_view body) {
    Given("comp", absl::StrCat(kHeader, "layout(binding = 1) buffer B { int o; }; void main() {",
                               body, "}"));
    return Alone();
  }
};

TEST_F(RayQueries, RunOnADriver) {
  Given("comp", R"(
      #extension GL_EXT_ray_query : require
      layout(local_size_x = 8) in;
      layout(binding = 0) uniform accelerationStructureEXT as;
      layout(binding = 1) buffer O { uint o[]; };
      void main() {
        rayQueryEXT q;
        rayQueryInitializeEXT(q, as, 0, 255, vec3(0), 0., vec3(0, 0, 1), 9.);
        while (rayQueryProceedEXT(q)) {}
        o[gl_GlobalInvocationID.x] = rayQueryGetIntersectionTypeEXT(q, true);
      })");
  EXPECT_THAT(Alone(kOnVulkan), AgreesWhollyWithTheInterpreter());
  EXPECT_THAT(Changing("9.", "1."), Differs("expected 1, but got 0"));
  EXPECT_THAT(Alone(absl::StrCat("--amber=", testing::TempDir(), "/a.amber")),
              Exits(4, "in a script"));
}

TEST_F(RayQueries, GiveAFragmentShaderEveryPartOfAHit) {
  Given("frag", absl::StrCat(kHeader, R"(
      layout(location = 0) out vec4 place;
      layout(location = 1) out ivec4 names;
      layout(location = 2) out vec4 spaces;
      void main() {
        ivec2 p = ivec2(gl_FragCoord);
        const uint flags[8] = {0, 1, 2, 4, 16, 32, 64, 128};
        vec3 direction = vec3(p.x - 15.25, p.y - 14.5, (p.x * 7 + p.y * 3) % 32 - 12.75);
        rayQueryInitializeEXT(q, scene, flags[(p.x + p.y) % 8], 1 << p.y % 3, vec3(p.x % 3, 1, 0),
                              0.0625, direction, 100);
        int offered = 0;
        while (rayQueryProceedEXT(q)) {
          offered += 1 + rayQueryGetIntersectionPrimitiveIndexEXT(q, false);
          if (p.x % 2 == 0) rayQueryConfirmIntersectionEXT(q);
        }
        place = spaces = vec4(0);
        names = ivec4(offered, 0, 0, 0);
        if (Type() == 500) return;
        place = vec4(rayQueryGetIntersectionTEXT(q, true),
                     rayQueryGetIntersectionBarycentricsEXT(q, true),
                     rayQueryGetIntersectionFrontFaceEXT(q, true));
        names.y = rayQueryGetIntersectionInstanceIdEXT(q, true) +
                  10 * rayQueryGetIntersectionInstanceCustomIndexEXT(q, true);
        names.z = rayQueryGetIntersectionGeometryIndexEXT(q, true) +
                  10 * rayQueryGetIntersectionPrimitiveIndexEXT(q, true);
        names.w = int(rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(q, true));
        spaces = vec4(rayQueryGetIntersectionObjectRayOriginEXT(q, true)[p.x % 3],
                      rayQueryGetIntersectionObjectRayDirectionEXT(q, true)[p.x % 3],
                      rayQueryGetIntersectionObjectToWorldEXT(q, true)[p.y % 4][p.x % 3],
                      rayQueryGetIntersectionWorldToObjectEXT(q, true)[p.y % 4][p.x % 3]);
      })"));
  EXPECT_THAT(Alone(kOnVulkan), AllOf(Agrees(), HasSubstr("agrees with the interpreter")));
  EXPECT_THAT(Changing("p.x % 2 == 0", "false"), Differs());
}

// From the origin, (4, 1, 4) meets a triangle that is not opaque and nothing else. (-1, 4, 4) meets
// one that has an opaque one behind it, and (0, 0, 1) meets two opaque ones.
TEST_F(RayQueries, AreFragileWhereTheOrderMatters) {
  EXPECT_THAT(Running("Start(0, vec3(4, 1, 4), 99); o = Finish();"), IsCertain("500"));
  EXPECT_THAT(Running(R"(Start(4, vec3(4, 1, 4), 99);
                         while (rayQueryProceedEXT(q)) rayQueryConfirmIntersectionEXT(q);
                         o = Type();)"),
              IsCertain("501"));
  EXPECT_THAT(Running("Start(0, vec3(-1, 4, 4), 99); o = Finish();"), IsCertain("501"));
  EXPECT_THAT(Running("Start(0, vec3(-1, 4, 4), 99); rayQueryProceedEXT(q); o = Type();"),
              Exits(0, "fragile"));
  EXPECT_THAT(Running("Start(4, vec3(-1, 4, 4), 99); o = int(rayQueryProceedEXT(q));"),
              Exits(0, "fragile"));
  EXPECT_THAT(Running("Start(4, vec3(0, 0, 1), 99); o = Finish();"), IsCertain("501"));
  constexpr std::string_view kWhich =
      "Finish(); o = 500 + rayQueryGetIntersectionInstanceCustomIndexEXT(q, true);";
  EXPECT_THAT(Running(absl::StrCat("Start(0, vec3(0, 0, 1), 99);", kWhich)), IsCertain("512"));
  EXPECT_THAT(Running(absl::StrCat("Start(4, vec3(0, 0, 1), 99);", kWhich)), Exits(0, "fragile"));
  EXPECT_THAT(Running(absl::StrCat("Start(2, vec3(0, 0, 1), 99); o = Finish();")),
              Exits(0, "fragile"));
}

TEST_F(RayQueries, AreFragileAtAnEdgeOrAnEnd) {
  EXPECT_THAT(Running("Start(0, vec3(0, 0, 1), 3.90); o = Finish();"), IsCertain("500"));
  EXPECT_THAT(Running("Start(0, vec3(0, 0, 1), 3.90625); o = Finish();"), Exits(0, "fragile"));
  EXPECT_THAT(Running("Start(0, vec3(0, 0, 1), 3.91); o = Finish();"), IsCertain("501"));
  EXPECT_THAT(Running("Start(1, vec3(0.59375, 0.34375, 4.84375), 2); o = Finish();"),
              Exits(0, "fragile"));
  EXPECT_THAT(Running("Start(1, vec3(0), 2); o = Finish();"), Exits(0, "fragile"));
}

TEST_F(RayQueries, HaveUndefinedBehaviour) {
  EXPECT_THAT(Running("o = Finish();"), Exits(3, "not initialised"));
  EXPECT_THAT(Running("Start(0, vec3(1), -1);"), Exits(3, "Tmin <= Tmax"));
  EXPECT_THAT(Running("Start(0, vec3(1.0 / 0.0), 1);"), Exits(3, "not finite"));
  EXPECT_THAT(Running("Start(1 | 2, vec3(1), 1);"), Exits(3, "exclude one another"));
  EXPECT_THAT(Running("Start(16 | 256, vec3(1), 1);"), Exits(3, "exclude one another"));
  EXPECT_THAT(Running("Start(0, vec3(1), 0); Finish(); Finish();"), Exits(3, "after it has ended"));
  EXPECT_THAT(Running("Start(0, vec3(1), 0); rayQueryConfirmIntersectionEXT(q);"),
              Exits(3, "no candidate"));
  EXPECT_THAT(
      Running("Start(0, vec3(1), 0); Finish(); o = int(rayQueryGetIntersectionTEXT(q, true));"),
      Exits(3, "no committed intersection"));
}

class CooperativeMatrices : public RunPair {
 protected:
  std::string Running(std::string_view body, const std::string& flag = "--seed=0") {
    Given("comp", absl::StrCat(R"(
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        #pragma use_vulkan_memory_model
        #define A(T) coopmat<T, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA>
        #define B(T) coopmat<T, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB>
        #define C(T) coopmat<T, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
        #define ROWS gl_CooperativeMatrixLayoutRowMajor
        #define COLUMNS gl_CooperativeMatrixLayoutColumnMajor
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer H { float16_t h[]; };
        layout(binding = 1) buffer O { float16_t o[]; };
        layout(binding = 2) buffer F { float f[]; };
        layout(binding = 3) buffer W { uint w[]; };
        layout(binding = 4) buffer U { uint u[]; };
        shared uvec2 s[16];
        void main() {)",
                               body, "}"));
    return Alone(flag);
  }
};

TEST_F(CooperativeMatrices, MultiplyFloatsAsADriverDoes) {
  EXPECT_THAT(Running(R"(
      A(float16_t) x; B(float16_t) y;
      coopMatLoad(x, h, 0, 8, ROWS);
      coopMatLoad(y, h, 64, 8, ROWS);
      C(float16_t) c = C(float16_t)(0.0);
      c = coopMatMulAdd(x, y, c);
      coopMatStore(c, o, 0, 8, ROWS);)",
                      kOnVulkan),
              AgreesWhollyWithTheInterpreter());
  EXPECT_THAT(Changing("64, 8, ROWS", "64, 8, COLUMNS", kOnVulkan), Differs());
  EXPECT_THAT(Changing("(0.0)", "(0.5)"), Differs());
}

TEST_F(CooperativeMatrices, ComputeEachElementAsADriverDoes) {
  EXPECT_THAT(Running(R"(
      C(float16_t) x; C(float) y;
      coopMatLoad(x, h, 8, 16, COLUMNS);
      coopMatLoad(y, f, 0, 8, ROWS);
      y = -(C(float)(x) * y + C(float)(float(h[0]))) * 3.0 / C(float)(2.0) - y;
      coopMatStore(y, f, 0, 8, ROWS);
      coopMatStore(C(float16_t)(y), o, 0, 8, COLUMNS);)",
                      kOnVulkan),
              AgreesWhollyWithTheInterpreter());
}

TEST_F(CooperativeMatrices, MultiplyIntegersThatAreSharedAsOtherTypes) {
  EXPECT_THAT(Running(R"(
      uint i = gl_LocalInvocationIndex;
      s[i] = uvec2(w[i], w[i + 8]) * 0x9E3779B9u;
      s[i + 8] = uvec2(w[i + 16], w[i + 24]) * 0x9E3779B9u;
      barrier();
      A(int8_t) x; B(int8_t) y;
      coopMatLoad(x, s, 0, 1, ROWS);
      coopMatLoad(y, s, 8, 1, COLUMNS);
      coopMatStore(coopMatMulAdd(x, y, C(int)(-7)), u, 0, 8, ROWS);)",
                      kOnVulkan),
              AgreesWhollyWithTheInterpreter());
  EXPECT_THAT(Changing("barrier();", ""), Exits(3, "a data race"));
}

TEST_F(CooperativeMatrices, AreSharedOutAsADriverLikes) {
  constexpr std::string_view kLoad = "C(float) x; coopMatLoad(x, f, 0, 8, ROWS);";
  for (const char* body : {"u[0] = x.length();", "o[gl_LocalInvocationIndex] = float16_t(x[1]);",
                           "x[0] = 700; coopMatStore(x, f, 64, 8, ROWS);"}) {
    EXPECT_THAT(Running(absl::StrCat(kLoad, body)), Exits(0, "shares out")) << body;
  }
  // An optimiser is judged on one way of sharing.
  Running(absl::StrCat(kLoad, "for (int i = 0; i < x.length(); ++i) x[i] += 700;",
                       "coopMatStore(x, f, 64, 8, ROWS);"));
  EXPECT_THAT(Changing("x[i] += 700", "x[i] = 700 + x[i]"), Agrees());
  EXPECT_THAT(Changing("i = 0", "i = 1"), Differs());
  EXPECT_THAT(Running(absl::StrCat(kLoad, "x[8] = 0;")), Exits(3, "out-of-bounds"));
}

TEST_F(CooperativeMatrices, HaveUndefinedBehaviour) {
  const auto storing = [&](std::string_view before, std::string_view arguments) {
    return Running(absl::StrCat("uint i = gl_LocalInvocationIndex;", before,
                                "coopMatStore(C(float)(700), ", arguments, ", ROWS);"));
  };
  EXPECT_THAT(storing("", "f, 0, 8"), IsCertain("700"));
  EXPECT_THAT(storing("if (i != 3)", "f, 0, 8"), Exits(3, "some of the subgroup skip"));
  EXPECT_THAT(storing("", "f, 4 * i, 8"), Exits(3, "differs within the subgroup"));
  EXPECT_THAT(storing("", "f, 1, 8"), Exits(3, "not aligned to 16"));
  EXPECT_THAT(storing("", "f, 0, 4"), Exits(3, "overlap"));
  EXPECT_THAT(storing("", "f, 0, 4000"), Exits(3, "out-of-bounds"));
}

using Printing = RunPair;

TEST_F(Printing, RunsAndMayBeStripped) {
  Given("comp", R"(
      #extension GL_EXT_debug_printf : require
      layout(binding = 0) buffer B { uint x; };
      void main() { x += 700; debugPrintfEXT("x is %u", x); })");
  EXPECT_THAT(Alone(kOnVulkan), AgreesWhollyWithTheInterpreter());
  EXPECT_THAT(Changing(R"(debugPrintfEXT("x is %u", x);)", ""), Agrees());
}

}  // namespace
}  // namespace morph
