// Copy one input's faces or edges into place.
uniform int first, offset;

void main() {
    for (int k = 0; k < CORNERS; k++) joined[(first + PointIndex) * CORNERS + k] = corners(PointIndex, k) + uint(offset);
}
