// Edges along strands of so many points each.
uniform int points;

void main() {
    int first = PointIndex + PointIndex / (points - 1);
    corners[PointIndex * 2] = first;
    corners[PointIndex * 2 + 1] = first + 1;
}
