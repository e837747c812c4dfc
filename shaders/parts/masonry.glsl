// A coursed stone wall that tiles: uneven courses, stones of random lengths, sunken joints and cushioned faces.
#include "lib/hash.glsl"
#include "lib/space.glsl"
uniform float courses;     // 8 [1, 32] min=1 max=512 Courses in one metre.
uniform float metres;      // 1 [0.25, 8] min=0.01 max=100 The tile's real height. A wall 6 m high takes 6 / metres repeats.
uniform float elongation;  // 2.2 [1, 6] min=0.25 max=64 A stone's mean length, in course heights.
uniform float variety;     // 0.75 [0, 1] min=0 max=1 How much the stones' lengths differ.
uniform float unevenness;  // 0.35 [0, 1] min=0 max=1 How much the courses' heights differ.
uniform float joint;       // 0.012 [0, 0.05] min=0 unit=metres The joints' width.
uniform float bevel;       // 0.025 [0, 0.1] min=0 unit=metres How far in from its edge a stone reaches full height.
uniform float wobble;      // 0.006 [0, 0.03] unit=metres How far the joints stray from straight.
uniform int seed;          // 0 Picks another wall.
uniform int port;          // := 0
uniform float rows;        // := clamp(floor(courses * metres + 0.5), 1, 2048)

// Cut 0..1 into `count` unequal pieces that wrap round. Gives the number of the piece at x, and x's distance from its ends.
vec2 piece(float x, float count, float unequal, int key) {
    float at = fract(x) * count, nearest = floor(at + 0.5);
    vec3 cuts = nearest + vec3(-1.0, 0.0, 1.0);
    for (int i = 0; i < 3; i++) cuts[i] += 0.9 * unequal * (random(hash(int(mod(cuts[i] + 0.5, count)), key)) - 0.5);
    vec3 gaps = abs(cuts - at);
    return vec2(floor(mod(nearest + (at < cuts.y ? -0.5 : 0.5), count)), min(gaps.x, min(gaps.y, gaps.z)) / count);
}

// Waves with whole numbers of crests across the tile, so that it tiles.
vec2 stray(vec2 uv, vec2 extent) {
    vec2 sum = vec2(0.0);
    for (int wave = 0; wave < 8; wave++) {
        vec4 luck = random4(hash(wave, seed + 1));
        vec2 crests = round(direction(2.4 * float(wave) + luck.x) * (0.3 + 1.2 * luck.y) * rows * extent);
        sum += sin(TAU * (dot(crests, uv) + luck.zw));
    }
    return sum / 4.0;
}

// Height; 1 in a joint; the stone's number; and its random tone.
vec4 wall(vec2 uv) {
    vec2 extent = frame_extent(uResolution);
    uv += stray(uv, extent) * wobble / (metres * extent);
    vec2 course = piece(uv.y, rows, unevenness, seed);
    uint bits = hash(int(course.x), seed + 2);
    float stones = max(floor(rows * extent.x / elongation + 0.5), 1.0);
    vec2 stone = piece(uv.x + random(bits), stones, variety, int(bits >> 1u));
    float inward = min(course.y, stone.y * extent.x) * metres - 0.5 * joint;
    return vec4(smoothstep(0.0, max(bevel, 1e-6), inward), inward < 0.0, course.x * stones + stone.x,
                random(hash(ivec2(stone.x, course.x), seed + 3)));
}

vec4 source(vec2 uv) { return vec4(vec3(wall(uv)[port]), 1.0); }
