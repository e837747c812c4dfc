// Two triangles for each cell of one or more sheets, anticlockwise when columns run right and rows up.
uniform int columns, rows;

void main() {
    int cell = PointIndex >> 1, cells = (columns - 1) * (rows - 1), within = cell % cells;
    int corner = cell / cells * columns * rows + within + within / (columns - 1);
    bool upper = (PointIndex & 1) == 1;
    corners[PointIndex * 3] = corner;
    corners[PointIndex * 3 + 1] = corner + (upper ? columns + 1 : 1);
    corners[PointIndex * 3 + 2] = corner + (upper ? columns : columns + 1);
}
