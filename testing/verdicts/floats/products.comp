#version 450
// Chains of factors that are very large and very small.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[64]; };
layout(binding = 1) buffer Out { vec4 o[64]; };
layout(binding = 2) uniform U { float k; vec4 w; };
void main() {
  uint i = gl_LocalInvocationIndex;
  vec4 v = a[i];
  o[i] = vec4(v.x * 1e-20 * 1e25 * 1e-10 * 1e5, v.y * 3.0 * 0.1 * 7.0 / 2.1, v.z * 1e-30 * k * 1e28, (v.w + 2.0) / 1e20 * 1e19);
  float p = 1.0;
  for (int n = 0; n < 6; ++n) p = p * (v.x + 0.5) * 0.75;
  o[i + 16] = vec4(p, p * p / (abs(p) + 1.0), (v.x + 1.0) * (v.x - 1.0), -(v.y * 2.0) * -0.5);
}
