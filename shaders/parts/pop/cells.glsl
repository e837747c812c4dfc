// The neighbour search's grid. A cell is a little over the radius in y and z and a quarter of that in x, and cells
// along x take consecutive buckets, so a search reads nine runs of the sorted points.
// Positions are first cut to integers by a power of two, which is exact: no rounding can hide a neighbour.
#include "parts/pop/finite.glsl"
// Integer steps in one unit of space: a power of two.
uniform float quanta;
// The radius in those steps, rounded up: 33 to 65.
uniform int reach;
// A power of two. One more bucket, after them, holds the points that have no place.
uniform int buckets;

const int SLICE = 4;  // Shifting a step count right by this gives a cell along x.

ivec3 steps(vec3 p) { return ivec3(floor(clamp(p * quanta, -1e9, 1e9))) + 1000001000; }

ivec2 row_of(ivec3 at) { return at.yz / reach; }

// Rows start at multiples of two irrational shares of the table, which keeps the rows of lines, sheets and
// volumes apart, and means that nine adjacent rows never overlap.
int bucket_at(int x, ivec2 row) {
    ivec2 strides = ivec2(vec2(0.7548777, 0.5698403) * float(buckets)) | 1;
    return ((x >> SLICE) + row.x * strides.x + row.y * strides.y) & (buckets - 1);
}

int bucket_of(vec3 p) {
    ivec3 at = steps(p);
    return finite(p) ? bucket_at(at.x, row_of(at)) : buckets;
}
