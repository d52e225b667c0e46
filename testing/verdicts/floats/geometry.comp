#version 450
// Vectors and matrices.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[64]; };
layout(binding = 1) buffer Out { vec4 o[64]; };
layout(binding = 2) uniform U { float k; vec4 w; };
void main() {
  uint i = gl_LocalInvocationIndex;
  vec4 v = a[i], u = a[i + 16];
  vec3 n = normalize(abs(v.xyz) + 0.5);
  mat2 m = mat2(v) + mat2(9.0);
  o[i] = vec4(reflect(u.xyz, n) + cross(n, w.xyz), distance(u, v));
  o[i + 16] = vec4(inverse(m) * (m * u.xy), determinant(m) - 81.0, dot(u - v, u + v));
}
