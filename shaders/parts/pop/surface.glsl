// Where a point lies on a sheet of rows and columns.
uniform int columns, rows;

ivec2 cell() { return ivec2(PointIndex % columns, PointIndex / columns); }
vec2 across() { return vec2(cell()) / vec2(columns - 1, rows - 1); }
