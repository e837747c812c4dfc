void main() {
    uvec2 place = places(PointIndex);
    sorted[starts(int(place.x)) + place.y] = uvec4(floatBitsToUint(P(PointIndex)), PointIndex);
}
