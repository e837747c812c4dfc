// `record` comes before this text, and writes the lists or the averages.
#include "parts/pop/search.glsl"

void main() {
    if (search() < 0) return;
    uint count = 0u;
    for (int k = 0; k < K; k++) count += uint(nearest[k] != NONE);
    NumNebrs[self] = count;
    record(int(self), nearest, count);
    list_if_cut_short();
}
