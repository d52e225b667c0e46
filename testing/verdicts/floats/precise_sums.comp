#version 450
// Compensated summation and rounding by addition, which need NoContraction.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[64]; };
layout(binding = 1) buffer Out { vec4 o[64]; };
layout(binding = 2) uniform U { float k; vec4 w; };
void main() {
  uint i = gl_LocalInvocationIndex;
  vec4 v = a[i];
  precise float sum = 0.0, lost = 0.0;
  for (int n = 0; n < 4; ++n) {
    precise float y = v[n] * 0.1 - lost;
    precise float t = sum + y;
    lost = (t - sum) - y;
    sum = t;
  }
  precise float whole = (v.x * 8.0 + 12582912.0) - 12582912.0;
  precise float determinant = v.x * v.w - v.y * v.z;
  o[i] = vec4(sum, whole, determinant, whole * k + 0.3);
}
