// Velocities in the order of the sorted points, where neighbours' lie side by side in memory.
void main() {
    int point = int(sorted(PointIndex).w);
    homes[point] = PointIndex;
    velocities[PointIndex] = PartVel(point);
}
