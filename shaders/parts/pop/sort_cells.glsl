// One round of a merge sort within each crowded bucket: every four sorted runs become one.
// The order is Z order on the floats themselves, so a clump of any size falls into compact boxes.
#include "parts/pop/cells.glsl"
uniform int run;      // How long the sorted runs are.
uniform int settled;  // Buckets no larger than this need no more rounds.

bool precedes(uvec4 a, uvec4 b) {
    uvec3 differ = a.xyz ^ b.xyz, exponent = max(a.xyz & 0x7f800000u, b.xyz & 0x7f800000u);
    // The worth of the highest bit in which each coordinate differs.
    vec3 worth = uintBitsToFloat(exponent | differ) - uintBitsToFloat(exponent);
    worth = mix(worth, uintBitsToFloat(exponent), greaterThan(differ, uvec3(0x7fffffu)));
    uvec3 level = max((floatBitsToUint(worth) >> 23 & 255u) + min(differ, 1u), differ & 0x80000000u);
    // Signs are flipped about so that the bits sort as the numbers do, -0 before 0.
    ivec3 p = ivec3(a.xyz), q = ivec3(b.xyz);
    bvec3 less = lessThan(p ^ (p >> 31 & 0x7fffffff), q ^ (q >> 31 & 0x7fffffff));
    return differ == uvec3(0u) ? a.w < b.w : level.z >= max(level.x, level.y) ? less.z : level.y >= level.x ? less.y : less.x;
}

void main() {
    uvec4 point = before(PointIndex);
    int bucket = bucket_of(uintBitsToFloat(point.xyz)), start = int(starts(bucket)), end = int(starts(bucket + 1));
    if (PointIndex >= int(starts(buckets)) || end - start <= settled) {
        if (run == 1) after[PointIndex] = point;  // So that later rounds find it in both buffers.
        return;
    }
    int own = PointIndex - start, place = start + (own & ~(3 * run));
    for (int other = 1; other < 4; other++) {
        int first = min(start + ((own & -run) ^ (other * run)), end), low = first, high = min(first + run, end);
        while (low < high) {
            int middle = (low + high) >> 1;
            if (precedes(before(middle), point)) low = middle + 1;
            else high = middle;
        }
        place += low - first;
    }
    after[place] = point;
}
