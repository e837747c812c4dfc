// `record` comes before this text, and writes the lists or the averages.
#include "parts/pop/nearest.glsl"

void main() {
    search(PointIndex);
    uint count = 0u;
    for (int k = 0; k < K; k++) count += uint(nearest[k] != NONE);
    NumNebrs[self] = count;
    record(int(self), nearest, count);
}
