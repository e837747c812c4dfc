// The Field language's functions, where they differ from GLSL's or GLSL has none.
// Those of numbers are written for one lane; the compiler adds the vector forms.
#include "lib/color.glsl"
#include "lib/noise.glsl"
#include "lib/space.glsl"

uniform int field_seed;

float field_round(float x) { return floor(x + 0.5); }
float field_mod(float x, float y) { return x - y * trunc(x / y); }
float field_clamp(float x, float low, float high) { return min(max(x, low), high); }
float field_atan2(float y, float x) { return x == 0.0 && y == 0.0 ? 0.0 : atan(y, x); }
float field_power2(float x) { return x * x; }
float field_power3(float x) { return x * x * x; }
float field_power4(float x) { return (x * x) * (x * x); }

float field_pow(float base, float exponent) {
    float size = exponent == 0.0 ? 1.0 : pow(abs(base), exponent);
    float negative = fract(exponent) != 0.0 ? uintBitsToFloat(0x7fc00000u) : fract(exponent * 0.5) != 0.0 ? -size : size;
    return base < 0.0 ? negative : size;
}

float field_smoothstep(float from, float to, float x) {
    float s = clamp((x - from) / (to - from), 0.0, 1.0);
    return from == to ? step(from, x) : s * s * (3.0 - 2.0 * s);
}

// A 64-bit xorshift, on (low, high) words.
uvec2 field_xorshift(uvec2 x) {
    x ^= uvec2(x.x << 13u, x.y << 13u | x.x >> 19u);
    x ^= uvec2(x.x >> 17u | x.y << 15u, x.y >> 17u);
    return x ^ uvec2(x.x << 5u, x.y << 5u | x.x >> 27u);
}

float field_rand(float moment, float key) {
    // floor(fract(moment / 300) * 2^29) has more digits than float32, so divide in two halves.
    float scaled = (moment - 300.0 * floor(moment / 300.0)) * 8192.0;
    uint upper = uint(scaled), lower = (upper % 75u << 14u) + uint(fract(scaled) * 16384.0);
    uvec2 ticks = uvec2((upper / 75u << 14u) + lower / 75u, 0u);
    uvec2 salt = uvec2(ivec2(int(key), key <= -1.0 ? -1 : 0));
    return float(field_xorshift(field_xorshift(ticks) ^ field_xorshift(salt)).x & 0x1fffffffu) / 536870912.0;
}

float field_sample_hold(float moment, float key) { return field_rand(floor(moment), key); }

// Any change of position gives a new number. -0 counts as 0.
uint field_bits(vec3 p) {
    uvec3 bits = floatBitsToUint(mix(p, vec3(0.0), equal(p, vec3(0.0))));
    return hash(bits.x + hash(bits.y + hash(bits.z + hash(uint(field_seed)))));
}

float field_hash(vec3 p) { return random(field_bits(p)); }
vec2 field_hash2(vec3 p) { return random2(field_bits(p)); }
vec3 field_hash3(vec3 p) { return random3(field_bits(p)); }
float field_perlin(vec3 p) { return perlin_noise(p, field_seed); }
float field_fbm(vec3 p, float octaves) { return fbm(p, int(clamp(octaves, 1.0, 12.0)), field_seed); }
float field_fbm(vec3 p) { return fbm(p, 4, field_seed); }
vec3 field_voronoi(vec2 p, float phase) { return cellular(vec3(p, phase), field_seed, NOISE_ENDLESS); }

float field_hash(vec2 p) { return field_hash(vec3(p, 0.0)); }
vec2 field_hash2(vec2 p) { return field_hash2(vec3(p, 0.0)); }
vec3 field_hash3(vec2 p) { return field_hash3(vec3(p, 0.0)); }
float field_perlin(vec2 p) { return field_perlin(vec3(p, 0.0)); }
float field_fbm(vec2 p, float octaves) { return field_fbm(vec3(p, 0.0), octaves); }
float field_fbm(vec2 p) { return field_fbm(vec3(p, 0.0)); }
vec3 field_voronoi(vec2 p) { return field_voronoi(p, 0.0); }

vec2 field_rotate(vec2 p, float angle) { return rotate(p, angle); }
vec3 field_hsv(float hue, float saturation, float value) { return rgb_from_hsv(vec3(hue, saturation, value)); }
