// The functions that TouchDesigner gives to every shader. This file joins a shader that names one of them,
// unasked, so its other names start with td_ to keep out of the author's way.
#include "lib/hsv.glsl"

vec3 TDHSVToRGB(vec3 hsv) { return rgb_from_hsv(hsv); }
vec3 TDRGBToHSV(vec3 rgb) { return hsv_from_rgb(rgb); }

mat3 TDRotateOnAxis(float angle, vec3 axis) {
    mat3 crossed = mat3(0.0, axis.z, -axis.y, -axis.z, 0.0, axis.x, axis.y, -axis.x, 0.0);
    return mat3(cos(angle)) + sin(angle) * crossed + (1.0 - cos(angle)) * outerProduct(axis, axis);
}

mat3 TDRotateX(float angle) { return TDRotateOnAxis(angle, vec3(1.0, 0.0, 0.0)); }
mat3 TDRotateY(float angle) { return TDRotateOnAxis(angle, vec3(0.0, 1.0, 0.0)); }
mat3 TDRotateZ(float angle) { return TDRotateOnAxis(angle, vec3(0.0, 0.0, 1.0)); }
mat3 TDScale(float x, float y, float z) { return mat3(x, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, z); }

mat4 TDTranslate(float x, float y, float z) {
    mat4 move = mat4(1.0);
    move[3].xyz = vec3(x, y, z);
    return move;
}

// A unit vector square to both, even when they are parallel.
vec3 td_square_to(vec3 a, vec3 b) {
    vec3 across = cross(a, b);
    if (dot(across, across) < 1e-12) across = cross(abs(b.x) < 0.9 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0), b);
    return normalize(across);
}

mat3 TDRotateToVector(vec3 forward, vec3 up) {
    vec3 z = normalize(forward), x = td_square_to(up, z);
    return mat3(x, cross(z, x), z);
}

mat3 TDCreateRotMatrix(vec3 from, vec3 to) {
    return TDRotateOnAxis(atan(length(cross(from, to)), dot(from, to)), td_square_to(from, to));
}

// Ken Perlin's reference permutation (2002).
const int td_permutation[256] = int[256](
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225, 140, 36, 103, 30, 69, 142, 8, 99, 37,
    240, 21, 10, 23, 190, 6, 148, 247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32, 57, 177,
    33, 88, 237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175, 74, 165, 71, 134, 139, 48, 27, 166, 77, 146,
    158, 231, 83, 111, 229, 122, 60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54, 65, 25,
    63, 161, 1, 216, 80, 73, 209, 76, 132, 187, 208, 89, 18, 169, 200, 196, 135, 130, 116, 188, 159, 86, 164, 100,
    109, 198, 173, 186, 3, 64, 52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212, 207, 206,
    59, 227, 47, 16, 58, 17, 182, 189, 28, 42, 223, 183, 170, 213, 119, 248, 152, 2, 44, 154, 163, 70, 221, 153,
    101, 155, 167, 43, 172, 9, 129, 22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104, 218, 246,
    97, 228, 251, 34, 242, 193, 238, 210, 144, 12, 191, 179, 162, 241, 81, 51, 145, 235, 249, 14, 239, 107, 49, 192,
    214, 31, 181, 199, 106, 157, 184, 84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93, 222, 114,
    67, 29, 24, 72, 243, 141, 128, 195, 78, 66, 215, 61, 156, 180
);

int td_hash(int a, int b) { return td_permutation[(a + td_permutation[b & 255]) & 255]; }

// TouchDesigner reads its table as a repeating texture, in which a first result of 255 lands on texel 0.
int td_texel(int index) { return index == 255 ? 0 : index; }

// Its gradients pass through 8 bits, which turns -1, 0 and 1 into -1, 1/255 and 257/255.
vec4 td_stored(vec4 gradient) { return (gradient * 256.0 + 1.0) / 255.0; }

vec3 td_edge_gradient(int hashed) {
    int index = hashed & 15;
    if (index >= 12) index = (0x0275 >> (4 * (index - 12))) & 15;
    vec2 signs = vec2(1 - (index & 2), 1 - 2 * (index & 1));
    vec3 gradient = index < 4 ? vec3(0.0, signs) : index < 8 ? vec3(signs.x, 0.0, signs.y) : vec3(signs, 0.0);
    return td_stored(vec4(gradient, 0.0)).xyz;
}

vec2 td_gradient(vec2 cell) { return td_edge_gradient(td_hash(int(cell.x), int(cell.y))).xy; }

vec3 td_gradient(vec3 cell) {
    return td_edge_gradient(td_hash(td_texel(td_hash(int(cell.x), int(cell.y))), int(cell.z)));
}

vec4 td_gradient(vec4 cell) {
    ivec4 at = ivec4(cell);
    int index = td_hash(td_texel(td_hash(at.x, at.y)), td_texel(td_hash(at.z, at.w))) & 31;
    vec3 signs = vec3(1 - ((index >> 1) & 2), 1 - (index & 2), 1 - 2 * (index & 1));
    return td_stored(index < 8    ? vec4(0.0, signs)
                     : index < 16 ? vec4(signs.x, 0.0, signs.yz)
                     : index < 24 ? vec4(signs.xy, 0.0, signs.z)
                                  : vec4(signs, 0.0));
}

// A corner's weight in classic noise: the quintic fade along each axis, multiplied together.
float td_fade(vec4 offset) {
    vec4 t = 1.0 - abs(offset), fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    return fade.x * fade.y * fade.z * fade.w;
}

vec4 td_corner(int index) { return vec4((ivec4(index) >> ivec4(0, 1, 2, 3)) & 1); }

float TDPerlinNoise(vec2 p) {
    float sum = 0.0;
    for (int index = 0; index < 4; index++) {
        vec2 corner = floor(p) + td_corner(index).xy;
        sum += td_fade(vec4(p - corner, 0.0, 0.0)) * dot(td_gradient(corner), p - corner);
    }
    return sum;
}

float TDPerlinNoise(vec3 p) {
    float sum = 0.0;
    for (int index = 0; index < 8; index++) {
        vec3 corner = floor(p) + td_corner(index).xyz;
        sum += td_fade(vec4(p - corner, 0.0)) * dot(td_gradient(corner), p - corner);
    }
    return sum;
}

float TDPerlinNoise(vec4 p) {
    float sum = 0.0;
    for (int index = 0; index < 16; index++) {
        vec4 corner = floor(p) + td_corner(index);
        sum += td_fade(p - corner) * dot(td_gradient(corner), p - corner);
    }
    return sum;
}

float td_falloff(float room) {
    float squared = max(room, 0.0) * max(room, 0.0);
    return squared * squared;
}

// A simplex's corners are reached by stepping along each axis in turn, the largest offset first.
// `rank` is each axis's place in that order, from 0.
float TDSimplexNoise(vec2 p) {
    const float skew = 0.36602540378, unskew = 0.21132486540;
    vec2 cell = floor(p + (p.x + p.y) * skew), start = p - cell + (cell.x + cell.y) * unskew;
    vec2 rank = start.x > start.y ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
    float sum = 0.0;
    for (int steps = 0; steps <= 2; steps++) {
        vec2 corner = step(rank + 0.5, vec2(steps)), offset = start - corner + float(steps) * unskew;
        sum += td_falloff(0.5 - dot(offset, offset)) * dot(td_gradient(cell + corner), offset);
    }
    return 70.0 * sum;
}

float TDSimplexNoise(vec3 p) {
    const float skew = 1.0 / 3.0, unskew = 1.0 / 6.0;
    vec3 cell = floor(p + (p.x + p.y + p.z) * skew), start = p - cell + (cell.x + cell.y + cell.z) * unskew;
    vec3 leads = step(start.yzz, start.xxy);
    vec3 rank = vec3(2.0 - leads.x - leads.y, 1.0 + leads.x - leads.z, leads.y + leads.z);
    float sum = 0.0;
    for (int steps = 0; steps <= 3; steps++) {
        vec3 corner = step(rank + 0.5, vec3(steps)), offset = start - corner + float(steps) * unskew;
        sum += td_falloff(0.6 - dot(offset, offset)) * dot(td_gradient(cell + corner), offset);
    }
    return 32.0 * sum;
}

float TDSimplexNoise(vec4 p) {
    const float skew = 0.30901699437, unskew = 0.13819660113;
    vec4 cell = floor(p + dot(p, vec4(1.0)) * skew), start = p - cell + dot(cell, vec4(1.0)) * unskew;
    vec3 x_leads = step(start.yzw, start.xxx), rest_lead = step(start.zww, start.yyz);
    vec4 rank = vec4(3.0 - x_leads.x - x_leads.y - x_leads.z, 2.0 + x_leads.x - rest_lead.x - rest_lead.y,
                     1.0 + x_leads.y + rest_lead.x - rest_lead.z, x_leads.z + rest_lead.y + rest_lead.z);
    float sum = 0.0;
    for (int steps = 0; steps <= 4; steps++) {
        vec4 corner = step(rank + 0.5, vec4(steps)), offset = start - corner + float(steps) * unskew;
        sum += td_falloff(0.6 - dot(offset, offset)) * dot(td_gradient(cell + corner), offset);
    }
    return 27.0 * sum;
}

// Up to half an 8-bit step of noise. It is drawn from the colour's own bits, so it works in any kind of shader.
vec4 TDDither(vec4 color) {
    uvec3 bits = floatBitsToUint(color.rgb) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    uint key = bits.x + bits.y + bits.z;
    float shift = float(((key ^ (key >> 15u)) * 0x846ca68bu) >> 24u) / 256.0 - 0.498;
    return vec4(color.rgb + shift / 255.0, color.a);
}
