// One level of boxes: each holds 8 sorted points or 4 boxes of the level below, and knows their lowest index.
uniform int level, leaves, below;

void main() {
    vec3 low = vec3(3.4e38), high = -low;
    uint lowest = 0xffffffffu;
    int fan = level == 0 ? 8 : 4;
    for (int k = PointIndex * fan; k < min(PointIndex * fan + fan, below); k++) {
        int box = 2 * leaves - (4 * leaves >> level) + k;
        uvec4 first = level == 0 ? sorted(k) : lower(2 * box), second = level == 0 ? first : lower(2 * box + 1);
        low = mix(low, uintBitsToFloat(first.xyz), lessThan(uintBitsToFloat(first.xyz), low));
        high = mix(high, uintBitsToFloat(second.xyz), greaterThan(uintBitsToFloat(second.xyz), high));
        lowest = min(lowest, first.w);
    }
    int box = 2 * leaves - (2 * leaves >> level) + PointIndex;
    boxes[2 * box] = uvec4(floatBitsToUint(low), lowest);
    boxes[2 * box + 1] = uvec4(floatBitsToUint(high), 0u);
}
