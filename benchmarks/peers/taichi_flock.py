"""A flocking step on a Taichi CPU grid, with the nearest 16 in order, as `pop.flock` takes them.

    python taichi_flock.py CLOUD.npz RADIUS

For each line that it reads, it steps from that cloud and prints its CPU and wall seconds. At the end it adds the
velocities after one step to the file.
"""

import sys
import time

import numpy as np
import taichi as ti

ti.init(ti.cpu, log_level=ti.ERROR)
K, DT = 16, 1 / 60
cloud, RADIUS = dict(np.load(sys.argv[1])), float(sys.argv[2])
COUNT = len(cloud["P"])
LOW = float(cloud["P"].min()) - 2 * RADIUS
SIDE = int((cloud["P"].max() - LOW) / RADIUS) + 3

places, velocities, ordered_places, ordered_velocities = (ti.Vector.field(3, ti.f32, COUNT) for _ in range(4))
cells, ranks, owners = (ti.field(ti.i32, COUNT) for _ in range(3))
starts = ti.field(ti.i32, SIDE**3 + 1)


@ti.func
def cell_of(p):
    at = ti.cast((p - LOW) / RADIUS, ti.i32)
    return (at.z * SIDE + at.y) * SIDE + at.x


@ti.kernel
def step():
    for cell in starts:
        starts[cell] = 0
    for i in places:
        cells[i] = cell_of(places[i])
        ranks[i] = ti.atomic_add(starts[cells[i] + 1], 1)
    ti.loop_config(serialize=True)
    for cell in range(SIDE**3):
        starts[cell + 1] += starts[cell]
    for i in places:
        j = starts[cells[i]] + ranks[i]
        ordered_places[j], ordered_velocities[j], owners[j] = places[i], velocities[i], i
    for j in ordered_places:
        p, v = ordered_places[j], ordered_velocities[j]
        spans, nearest, found = ti.Vector([RADIUS**2] * K), ti.Vector([0] * K), 0
        for row in range(9):
            middle = cell_of(p) + (row // 3 - 1) * SIDE * SIDE + (row % 3 - 1) * SIDE
            for other in range(starts[middle - 1], starts[middle + 2]):
                span = (ordered_places[other] - p).norm_sqr()
                if span < spans[K - 1] and other != j:
                    k = ti.min(found, K - 1)
                    while k > 0 and spans[ti.max(k - 1, 0)] > span:
                        spans[k], nearest[k] = spans[k - 1], nearest[k - 1]
                        k -= 1
                    spans[k], nearest[k], found = span, other, ti.min(found + 1, K)
        apart, mean = ti.Vector([0.0] * 3), ti.Vector([0.0] * 3)
        for k in range(found):
            offset = (ordered_places[nearest[k]] - p) / RADIUS
            apart -= offset.normalized(1e-15) / ti.max(16 * offset.norm_sqr(), 1e-3)
            mean += 3 * (ordered_velocities[nearest[k]] - v) + 0.6 * offset
        steer = 0.3 * apart + mean / ti.max(found, 1) + 2 * (0.4 * v.normalized(1e-15) - v)
        steer *= ti.min(3 / ti.max(steer.norm(), 1e-18), 1)
        steer -= 2 * ti.max(p.norm() - 1, 0) * p.normalized(1e-15)
        velocities[owners[j]] = v + steer * DT
        places[owners[j]] = p + (v + steer * DT) * DT


for _ in sys.stdin:
    places.from_numpy(cloud["P"])
    velocities.from_numpy(cloud["PartVel"])
    cpu, wall = time.process_time(), time.perf_counter()
    step()
    ti.sync()
    print("seconds", time.process_time() - cpu, time.perf_counter() - wall, flush=True)
np.savez(sys.argv[1], **cloud, after=velocities.to_numpy())
