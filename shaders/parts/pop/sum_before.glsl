// A prefix sum, 32 places a thread. `blocks` sums every 32 counts, `groups` every 32 of those, and `regions` likewise.
uniform int size;

void main() {
    uint sum = 0u;
    for (int k = 0; k < PointIndex >> 10; k++) sum += regions(k);
    for (int k = PointIndex >> 10 << 5; k < PointIndex >> 5; k++) sum += groups(k);
    for (int k = PointIndex >> 5 << 5; k < PointIndex; k++) sum += blocks(k);
    for (int k = PointIndex * 32; k <= min(PointIndex * 32 + 31, size); k++) {
        starts[k] = sum;
        sum += counts(k);
    }
}
