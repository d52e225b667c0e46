#version 450
// Horner, a series and a long sum.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[64]; };
layout(binding = 1) buffer Out { vec4 o[64]; };
layout(binding = 2) uniform U { float k; vec4 w; };
float horner(float x) { return ((0.25 * x - 1.5) * x + 2.125) * x - 0.1; }
void main() {
  uint i = gl_LocalInvocationIndex;
  vec4 v = a[i];
  float sum = 0.0, term = 1.0;
  for (int n = 1; n < 7; ++n) { sum += term; term *= -v.x / float(n); }
  o[i] = vec4(horner(v.y), sum, fma(v.x, v.y, -v.z) + 1.0 + 2.0, v.x + v.y + v.z + v.w + k + 0.1 + w.x + w.y);
}
