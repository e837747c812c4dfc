// Randomness from integers alone, so that every GPU gives the same picture.

// Every bit of the result depends on every bit of the key, and no two keys collide.
uint hash(uint key) {
    key = (key ^ (key >> 16u)) * 0x7feb352du + 0x9e3779b9u;
    key = (key ^ (key >> 15u)) * 0x846ca68bu;
    return key ^ (key >> 16u);
}

// A large odd stride an axis spreads a grid thinly over the keys, so one round of mixing is enough.
const uvec4 HASH_STRIDES = uvec4(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu, 0x9e3779b1u);

uint hash(int index, int seed) {
    return hash(uint(index) * HASH_STRIDES.x + hash(uint(seed)));
}

uint hash(ivec3 cell, int seed) {
    uvec3 strided = uvec3(cell) * HASH_STRIDES.xyz;
    return hash(strided.x + strided.y + strided.z + hash(uint(seed)));
}

uint hash(ivec2 cell, int seed) { return hash(ivec3(cell, 0), seed); }

// Evenly spread over [0, 1): random(hash(cell, seed)). One hash gives 24, 16, 10 or 8 bits a component.
float random(uint bits) { return float(int(bits >> 8u)) / 16777216.0; }
vec2 random2(uint bits) { return vec2(ivec2(uvec2(bits >> 16u, bits) & 65535u)) / 65536.0; }
vec3 random3(uint bits) { return vec3(ivec3(uvec3(bits >> 22u, bits >> 12u, bits >> 2u) & 1023u)) / 1024.0; }
vec4 random4(uint bits) { return vec4(ivec4(uvec4(bits >> 24u, bits >> 16u, bits >> 8u, bits) & 255u)) / 256.0; }
