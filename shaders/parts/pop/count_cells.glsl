// Count the points in each bucket, and open the gate of each round of sorting that some bucket will need.
#include "parts/pop/cells.glsl"

void main() {
    int bucket = Alive(PointIndex) != 0u ? bucket_of(P(PointIndex)) : buckets;
    uint rank = atomicAdd(counts[bucket], 1u);
    places[PointIndex] = uvec2(bucket, rank);
    int power = (floatBitsToInt(float(rank)) >> 23) - 127;
    if (bucket < buckets && rank >= 16u && rank == 1u << power && (power & 3) == 0) {
        gates[power >> 2] = uvec4(gl_NumWorkGroups, 0u);
        if (rank == 16u) gates[0] = uvec4(gl_NumWorkGroups, 0u);
    }
}
