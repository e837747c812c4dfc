// The K nearest points within the radius, in order, ties by index. The answer does not depend on the order in
// which candidates come, so it repeats although atomics place them.
//
// It reads `sorted`, each point's position and index, bucket by bucket; `starts`, where each bucket starts in that;
// and `boxes`, the bounds of every 8 sorted points, then of every 32, 128 and so on.
#include "parts/pop/cells.glsl"
uniform float radius;
// The room for the first level of boxes: a power of two.
uniform int leaves;
uniform bool include_self;

const uint NONE = 0xffffffffu;
const int RUNS = 9;
const int BUSY = 6;  // A bucket with more points than this is worth bounding the search from.
const int GREAT = 2048;  // A row with more is worth scouting.
const int FEW = 1000;  // Up to this many candidates, trying them all is quicker than pruning.

vec3 here;
uint self;
// Squared distances as bits, which sort as the numbers do. Constant indices keep all four arrays in registers.
uint distances[K], nearest[K];
// Runs of sorted points that wait to be tried, laid end to end so that threads with unlike runs stay in step.
int run_ends[RUNS], run_shifts[RUNS];

// Through a float's exponent, which is quicker than findMSB where that is emulated.
int highest_bit(uint bits) { return (floatBitsToInt(float(bits)) >> 23) - 127; }
int lowest_bit(uint bits) { return highest_bit(bits & -bits); }

uint squared(vec3 v) {
    precise float sum = v.x * v.x + v.y * v.y + v.z * v.z;
    return floatBitsToUint(sum);
}

// The squared distance and the index of a sorted point.
uvec2 measure(int place) {
    uvec4 other = sorted(place);
    uint span = squared(uintBitsToFloat(other.xyz) - here);
    return uvec2(other.w == self && !include_self ? NONE : span, other.w);
}

bool beats(uvec2 other, int k) { return other.x < distances[k] || (other.x == distances[k] && other.y < nearest[k]); }

void keep_at(uvec2 other, int k) {
    int previous = max(k - 1, 0);
    bool inside = beats(other, k), earlier = k > 0 && beats(other, previous);
    distances[k] = earlier ? distances[previous] : inside ? other.x : distances[k];
    nearest[k] = earlier ? nearest[previous] : inside ? other.y : nearest[k];
}

// Written out, since a long loop would not be unrolled, and would spend the rounds that a driver allows.
void keep(uvec2 other) { FROM_LAST(keep_at, other) }

void clear_queue() {
    for (int run = 0; run < RUNS; run++) run_ends[run] = 0;
}

void queue(int first, int end) {
    for (int run = RUNS - 1; run > 0; run--) {
        run_ends[run] = run_ends[run - 1];
        run_shifts[run] = run_shifts[run - 1];
    }
    run_shifts[0] = first - run_ends[0];
    run_ends[0] += end - first;
}

uvec2 queued(int number) {
    int shift = run_shifts[0];
    for (int run = 1; run < RUNS; run++) shift = number < run_ends[run] ? run_shifts[run] : shift;
    return measure(number + shift);
}

// Keeping a point costs far more than measuring it, so 32 are measured before any is kept.
void try_queue() {
    for (int first = 0; first < run_ends[0]; first += 32) {
        int count = min(run_ends[0] - first, 32);
        uint better = 0u;
        for (int group = 0; group < count; group += 4) {
            for (int k = 0; k < 4; k++) {
                better |= uint(queued(first + min(group + k, count - 1)).x <= distances[K - 1]) << (group + k);
            }
        }
        better &= NONE >> (32 - count);
        for (; better != 0u; better &= better - 1u) keep(queued(first + lowest_bit(better)));
    }
    clear_queue();
}

int start_of(int bucket) { return int(starts(bucket)); }

// The first and last buckets of one of the nine rows that could still hold a better neighbour; or (1, 0).
ivec2 row_buckets(ivec3 at, ivec2 row, int which, out bool wraps) {
    ivec2 side = (ivec2(0x8949, 0x2895) >> 2 * which & 3) - 1;  // Two bits a row: its own, the sides, the corners.
    ivec2 within = at.yz - row * reach;
    vec2 gap = vec2(max(side, 0) * (reach - 1 - within) + max(-side, 0) * within);
    float limit = min(sqrt(uintBitsToFloat(distances[K - 1])) * quanta + 0.01, float(reach));
    float room = limit * limit - dot(gap, gap);
    int half_width = int(sqrt(max(room, 0.0))) + 1;
    ivec2 ends = ivec2(bucket_at(at.x - half_width, row + side), bucket_at(at.x + half_width, row + side));
    wraps = room >= 0.0 && ends.y < ends.x;
    return room < 0.0 ? ivec2(1, 0) : ends;
}

// The squared distances to the nearest and the farthest corner of the box about a place, and its lowest index.
uvec3 measure_box(int level, int place) {
    int box = 2 * leaves - (2 * leaves >> level) + (place >> (3 + 2 * level));
    uvec4 first = boxes(2 * box);
    vec3 low = uintBitsToFloat(first.xyz) - here, high = uintBitsToFloat(boxes(2 * box + 1).xyz) - here;
    return uvec3(squared(max(max(low, -high), 0.0)), squared(max(-low, high)), first.w);
}

// A bound on the neighbours' distance, from a quick descent to a near box that holds enough of them. Without it, a
// point outside a great crowd could meet ever nearer points all the way through.
uint scout(int first, int end, int level, int placed) {
    uint bound = NONE;
    for (; first < end && level >= 0 && 8 << 2 * level > K; level--) {
        int size = 8 << 2 * level, best = end;
        uint least = NONE;
        for (int place = first & -size; place < end && place + size <= placed; place += size) {
            uint farthest = measure_box(level, place).y;
            best = farthest < least ? place : best;
            least = min(least, farthest);
        }
        bound = min(bound, least);
        if (best < end) first = best, end = best + size;
    }
    return bound;
}

// Start with no neighbours. In a crowd, the points beside this one in Z order bound how far off they can be.
void begin(int place, int beside, int placed) {
    for (int k = 0; k < K; k++) distances[k] = floatBitsToUint(min(radius * radius, 3e38));
    for (int other = max(place - beside, 0); other < min(place + beside, placed); other++) {
        uint span = measure(other).x;
        for (int k = K - 1; k > 0; k--) distances[k] = min(distances[k], max(span, distances[k - 1]));
        distances[0] = min(distances[0], span);
    }
    for (int k = 0; k < K; k++) distances[k] = distances[K - 1], nearest[k] = NONE;
    clear_queue();
}

void stand_at(int place) {
    uvec4 point = sorted(place);
    here = uintBitsToFloat(point.xyz);
    self = point.w;
}

// Fill `nearest` for the point at a place in `sorted`, which becomes `self`, at `here`.
void search_alone(int place) {
    stand_at(place);
    ivec3 at = steps(here);
    ivec2 row = row_of(at);
    int own = bucket_at(at.x, row), placed = start_of(buckets);
    begin(place, start_of(own + 1) - start_of(own) > BUSY ? K + 8 : 0, placed);

    bool crowded = false, wraps;
    for (int which = 0; which < 9; which++) {
        ivec2 ends = row_buckets(at, row, which, wraps);
        queue(start_of(ends.x), start_of(ends.y + 1));
        crowded = crowded || wraps;
    }
    crowded = place < placed && (crowded || run_ends[0] > FEW);
    if (crowded || place >= placed) clear_queue();

    // A crowd's rows are walked through the boxes instead. A row that runs off the table's end takes two turns.
    uint bound = NONE;
    int turn = crowded ? 0 : 18, end = place, level = 0, top = 0;
    do {
        try_queue();
        bool is_new = false;
        while (place >= end && turn < 18) {
            ivec2 ends = row_buckets(at, row, turn >> 1, wraps);
            bool second = (turn & 1) == 1;
            if (second && !wraps && ends.x >= buckets / 2) ends = ivec2(1, 0);
            if (wraps) ends = second ? ivec2(0, ends.y) : ivec2(ends.x, buckets - 1);
            place = start_of(ends.x), end = start_of(ends.y + 1);
            turn += wraps || second ? 1 : 2;
            level = top = max(highest_bit(uint(end - place)) - 3, 0) >> 1;
            is_new = true;
        }
        bound = min(bound, scout(place, is_new && end - place > GREAT ? end : place, top, placed));
        for (int runs = 0; runs < 8 && place < end;) {
            uvec3 box = measure_box(level, place);
            bool near = box.x <= bound && beats(box.xz, K - 1), descend = near && level > 0;
            int next = (place | ((8 << 2 * level) - 1)) + 1;
            if (near && level == 0) queue(place, min(next, end)), runs++;
            place = descend ? place : next;
            level = descend ? level - 1 : min((lowest_bit(uint(next)) - 3) >> 1, top);
        }
    } while (run_ends[0] > 0 || turn < 18);
}
