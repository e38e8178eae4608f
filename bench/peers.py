"""Times other libraries at bench's work: peers.py RUNS NAME=SIZE...

Each peer checks its result. Then it prints its name, its median in seconds, and an answer for bench to compare, or 0.
"""

import math
import statistics
import sys
import time
import traceback

import cupy as cp
import numpy as np
# numba-cuda still uses this name, which NumPy 2.5 dropped.
np.row_stack = np.vstack

from numba import cuda, float32

RUNS = int(sys.argv[1])


def on_device(call, prepare=None):
    """Times a call with events. Work queued before the first event hides the time that Python takes to launch."""
    times = []
    for _ in range(RUNS + 1):
        start, end = cp.cuda.Event(), cp.cuda.Event()
        (prepare or call)()
        start.record()
        call()
        end.record()
        end.synchronize()
        times.append(cp.cuda.get_elapsed_time(start, end) / 1000)
    return statistics.median(times[1:])


def by_the_clock(job):
    times = []
    for _ in range(RUNS + 1):
        start = time.perf_counter()
        job()
        cp.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def floats(*shape):
    return cp.random.random(shape, dtype=cp.float32)


def scrambled(n):
    x = cp.arange(n, dtype=cp.uint32) * cp.uint32(2654435761)
    x = (x ^ x >> 15) * cp.uint32(2246822519)
    return ((x ^ x >> 13) >> 8).astype(cp.float32) / cp.float32(1 << 24)


def best_launch(kernel, size, blocks, *arrays):
    """Returns the launch of a Numba kernel with the fastest of several blocks, each of which divides the size."""
    arrays = [cuda.as_cuda_array(a, sync=False) for a in arrays]

    def launcher(block):
        configured = kernel[tuple(s // b for s, b in zip(size, block)), block]
        return lambda: configured(*arrays)

    def once(launch):
        launch()
        cuda.synchronize()
        start = time.perf_counter()
        launch()
        cuda.synchronize()
        return time.perf_counter() - start

    return min((launcher(b) for b in blocks if all(s % n == 0 for s, n in zip(size, b))), key=once)


LINES = [(128,), (256,), (512,)]


def torch_sum(n):
    import torch

    x = torch.rand(n, device="cuda")
    assert math.isclose(x.sum().item(), x.double().sum().item(), rel_tol=1e-4)
    return on_device(x.sum), 0


def torch_cumsum(n):
    import torch

    x = torch.rand(n, device="cuda")
    y = torch.cumsum(x, 0)
    assert math.isclose(y[-1].item(), x.double().sum().item(), rel_tol=1e-3)
    return on_device(lambda: torch.cumsum(x, 0, out=y)), 0


def cupy_sort(n):
    source = cp.random.randint(0, 1 << 32, n, dtype=cp.int64).astype(cp.uint32)
    keys = cp.sort(source)
    assert (keys[1:] >= keys[:-1]).all()
    return on_device(keys.sort, lambda: cp.copyto(keys, source)), 0


def cublas_product(n):
    a, b, c = floats(n, n), floats(n, n), floats(n, n)
    cp.matmul(a, b, out=c)
    assert cp.allclose(c[0], a[0].astype(cp.float64) @ b.astype(cp.float64), rtol=1e-5)
    return on_device(lambda: cp.matmul(a, b, out=c)), 0


def numba_add(n):
    @cuda.jit
    def add(c, a, b):
        i = cuda.grid(1)
        c[i] = a[i] + b[i]

    a, b, c = floats(n), floats(n), floats(n)
    launch = best_launch(add, (n,), LINES, c, a, b)
    assert (c == a + b).all()
    return on_device(launch), 0


def numba_product(n):
    @cuda.jit
    def product(c, a, b):
        x, y = cuda.grid(2)
        total = float32(0)
        for k in range(a.shape[1]):
            total += a[y, k] * b[k, x]
        c[y, x] = total

    a, b, c = floats(n, n), floats(n, n), floats(n, n)
    launch = best_launch(product, (n, n), [(16, 16), (32, 8), (32, 16)], c, a, b)
    assert cp.allclose(c, a @ b, rtol=1e-4)
    return on_device(launch), 0


def numba_nbody(n):
    @cuda.jit
    def nbody(out, bodies):
        i = cuda.grid(1)
        x, y, z = bodies[i, 0], bodies[i, 1], bodies[i, 2]
        ax = ay = az = float32(0)
        for j in range(bodies.shape[0]):
            dx, dy, dz = bodies[j, 0] - x, bodies[j, 1] - y, bodies[j, 2] - z
            r = float32(1) / math.sqrt(dx * dx + dy * dy + dz * dz + float32(0.01))
            pull = bodies[j, 3] * r * r * r
            ax += dx * pull
            ay += dy * pull
            az += dz * pull
        out[i, 0], out[i, 1], out[i, 2] = ax, ay, az

    out, bodies = floats(n, 3), floats(n, 4)
    launch = best_launch(nbody, (n,), LINES, out, bodies)
    d = (bodies[:, :3] - bodies[0, :3]).astype(cp.float64)
    want = (d * (bodies[:, 3] / ((d * d).sum(1) + 0.01) ** 1.5)[:, None]).sum(0)
    assert cp.linalg.norm(out[0] - want) < 1e-3 * cp.linalg.norm(want)
    return on_device(launch), 0


def cupy_gradient(side):
    import scipy.sparse
    from cupyx.scipy.sparse import csr_matrix

    line = scipy.sparse.diags([-1.0, 2.005, -1.0], [-1, 0, 1], shape=(side, side))
    m = csr_matrix(scipy.sparse.kronsum(line, line, format="csr").astype(np.float32))
    b = scrambled(side * side)

    def solve():
        x, r, p = cp.zeros_like(b), b.copy(), b.copy()
        rr = r @ r
        last = float(rr)
        goal = last * 1e-10
        while last > goal:
            mp = m @ p
            alpha = rr / (p @ mp)
            x += alpha * p
            r -= alpha * mp
            rr = r @ r
            following = float(rr)
            p *= following / last
            p += r
            last = following
        return x

    return by_the_clock(solve), float(solve().sum(dtype=cp.float64))


def numba_kmeans(n):
    @cuda.jit
    def assign(sums, counts, points, centres):
        i = cuda.grid(1)
        if i >= points.shape[0]:
            return
        p = cuda.local.array(8, float32)
        for d in range(8):
            p[d] = points[i, d]
        nearest, least = 0, float32(math.inf)
        for c in range(centres.shape[0]):
            distance = float32(0)
            for d in range(8):
                distance += (p[d] - centres[c, d]) * (p[d] - centres[c, d])
            if distance < least:
                nearest, least = c, distance
        for d in range(8):
            cuda.atomic.add(sums, (nearest, d), p[d])
        cuda.atomic.add(counts, nearest, 1)

    @cuda.jit
    def recentre(following, sums, counts):
        c = cuda.grid(1)
        for d in range(8):
            following[c, d] = sums[c, d] / float32(max(counts[c], 1))
            sums[c, d] = 0
        counts[c] = 0

    first = scrambled(8 * n).reshape(n, 8)
    arrays = first, first[:64].copy(), floats(64, 8), cp.zeros((64, 8), cp.float32), cp.zeros(64, cp.int32)
    points, centres, following, sums, counts = (cuda.as_cuda_array(a, sync=False) for a in arrays)

    def step():
        assign[(n + 255) // 256, 256](sums, counts, points, centres)
        recentre[1, 64](following, sums, counts)
        return following.copy_to_host()

    return by_the_clock(step), float(abs(step() - centres.copy_to_host()).sum())


def main():
    failed = False
    for request in sys.argv[2:]:
        name, size = request.split("=")
        try:
            print(name, *globals()[name](int(size)), flush=True)
        except Exception:  # the other peers' figures still count
            traceback.print_exc(limit=-3)
            failed = True
    sys.exit(failed)


main()
