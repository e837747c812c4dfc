// A neighbour search that is exact although Mesa 22 silently ends a thread's loops after 65,535 rounds in all.
// A kernel runs twice. First each point has one thread, and is listed if that was cut short. Then, with a TEAM, each
// listed point has a whole work group, whose threads need under 50,000 rounds for the most points that a POP can hold.
//
// `unfinished` holds the second run's three counts of work groups, how many points are listed, and then their places.
#include "parts/pop/nearest.glsl"

const uint ROW = 32768u;  // Work groups along one axis.
shared uint least_distances[K], least_indices[K];

// Each thread keeps the nearest of its share of the boxes, and then their lists are merged from the front.
void search_together(int place) {
    int member = int(gl_LocalInvocationIndex), placed = start_of(buckets);
    stand_at(place);
    begin(place, K + 8, placed);
    for (int first = 8 * member; first < placed && place < placed; first += 8 * TEAM) {
        int end = beats(measure_box(0, first).xz, K - 1) ? min(first + 8, placed) : first;
        for (int other = first; other < end; other++) keep(measure(other));
    }
    if (member < K) least_distances[member] = least_indices[member] = NONE;
    barrier();
    for (int rank = 0; rank < K; rank++) {
        atomicMin(least_distances[rank], distances[0]);
        barrier();
        if (distances[0] == least_distances[rank]) atomicMin(least_indices[rank], nearest[0]);
        barrier();
        if (nearest[0] == least_indices[rank]) {
            for (int k = 1; k < K; k++) distances[k - 1] = distances[k], nearest[k - 1] = nearest[k];
            distances[K - 1] = nearest[K - 1] = NONE;
        }
    }
    for (int k = 0; k < K; k++) nearest[k] = least_indices[k];
}

// Fill `nearest`, `self` and `here`. It gives the point's place in `sorted`, or -1 if this thread has no more to do.
int search() {
    if (TEAM == 0) {
        search_alone(PointIndex);
        return PointIndex;
    }
    int listed = int(unfinished[3]), place = int(unfinished[4 + min(PointIndex, listed - 1)]);
    search_together(place);
    return gl_LocalInvocationIndex == 0u && PointIndex < listed ? place : -1;
}

// Call this last. Once the rounds are spent every loop runs once, which a loop of known length shows.
void list_if_cut_short() {
    int rounds = 0;
    for (int bits = reach; bits > 0; bits >>= 2) rounds++;
    if (TEAM == 0 && rounds < 3) {
        uint slot = atomicAdd(unfinished[3], 1u);
        unfinished[4u + slot] = uint(PointIndex);
        atomicMax(unfinished[0], min(slot + 1u, ROW));
        atomicMax(unfinished[1], slot / ROW + 1u);
        unfinished[2] = 1u;
    }
}
