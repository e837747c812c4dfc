// Reynolds flocking: each point steers away from, along with and towards its nearest neighbours.
#include "parts/pop/search.glsl"
#include "parts/pop/space.glsl"
uniform float separation;   // 0.3 [0, 2] min=0 The push from a neighbour a quarter of the radius away. It goes as the inverse square.
uniform float alignment;    // 3 [0, 10] min=0 How quickly it matches its neighbours' velocity.
uniform float cohesion;     // 0.6 [0, 4] min=0 The pull to its neighbours' centre, were that one radius away.
uniform float cruise;       // 0.4 [0, 2] min=0 The speed that it tries to keep.
uniform float thrust;       // 2 [0, 10] min=0 How quickly it returns to that speed.
uniform float max_force;    // 3 [0, 10] min=0 The most that all that steering can add up to.
uniform vec3 center;        // (0, 0, 0) [-2, 2] group=Containment The middle of where it may roam.
uniform float bounds;       // 1 [0, 4] min=0 group=Containment How far from there it may roam.
uniform float containment;  // 2 [0, 10] min=0 group=Containment The pull back, for each unit beyond that.
uniform float drag;         // 0 [0, 2] min=0 A force against its velocity, and in proportion to it.

void main() {
    int place = search();
    if (place < 0) return;
    int own = int(self);
    vec3 velocity = velocities(place), apart = vec3(0.0), heading = vec3(0.0), middle = vec3(0.0);
    vec3 escape = random3(hash(self)) - 0.499;  // The way that it leaves one that is in the very same place.
    float count = 0.0;
    for (int k = 0; k < K; k++) {
        bool found = nearest[k] != NONE;
        int other = homes(found ? int(nearest[k]) : own);
        vec3 offset = (uintBitsToFloat(sorted(other).xyz) - here) * (1.0 / max(radius, 1e-18));
        float span = dot(offset, offset);
        apart -= (span > 0.0 ? offset : escape) * (float(found) * inversesqrt(span > 0.0 ? span : 1.0) / max(16.0 * span, 1e-3));
        heading += velocities(other) - velocity;
        middle += offset;
        count += float(found);
    }
    vec3 steer = separation * apart + (alignment * heading + cohesion * middle) / max(count, 1.0);
    steer += thrust * (cruise * unit(velocity) - velocity);
    steer *= min(max_force / max(length(steer), 1e-18), 1.0);
    // After the clamp, so that no crowd can outweigh them.
    steer -= containment * max(distance(here, center) - bounds, 0.0) * unit(here - center) + drag * velocity;
    forces[own] = PartForce(own) + (finite(steer) ? steer : vec3(0.0));
    list_if_cut_short();
}
