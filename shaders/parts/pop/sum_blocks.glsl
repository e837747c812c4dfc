void main() {
    uint sum = 0u;
    for (int k = 0; k < 32; k++) sum += counts(PointIndex * 32 + k);
    sums[PointIndex] = sum;
}
