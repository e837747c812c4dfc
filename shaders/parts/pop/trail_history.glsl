// Each point's past, newest first. A place whose PartId has changed starts again from where it now is.
uniform int samples, old_count;
uniform bool advances;

void main() {
    int point = PointIndex / samples, age = PointIndex - point * samples, from = PointIndex - int(advances);
    uvec2 identity = uvec2(PartId(point), Alive(point));
    bool is_new = age == 0 || point >= old_count || identity != old_identities(point) || identity.y == 0u;
    places[PointIndex] = is_new ? P(point) : old_places(from);
    colors[PointIndex] = is_new ? Color(point).rgb : old_colors(from);
    if (age == 0) identities[point] = identity;
}
