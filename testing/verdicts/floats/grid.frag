#version 450
// Patterns from the pixel's position, which is exact.
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform U { float k; };
void main() {
  vec2 p = gl_FragCoord.xy;
  float m = p.y < 16.0 ? mod(p.x, 2.0) : mod(p.y, 4.0);
  vec2 c = (p - 16.0) * 0.1;
  colour = vec4(m + 0.1, fract(p.x * 0.25) * k - 0.3, c.x * c.x - c.y * c.y + 0.01, dFdx(c.x * c.y) + (p.x - 30.0) / 7.0);
}
