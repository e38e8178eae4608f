"""Times another library at bench's work: peers.py NAME SIZE RUNS

The peer checks its result. Then it prints its median in seconds, and an answer for bench to compare, or 0.
"""

import math
import statistics
import sys
import time

import cupy as cp
import numpy as np

NAME, SIZE, RUNS = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])

if NAME.startswith("numba"):
    np.row_stack = np.vstack  # numba-cuda still uses this name, which NumPy 2.5 dropped
    from numba import cuda, float32, int32
    from numba.cuda import libdevice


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


def for_numba(*arrays):
    return [cuda.as_cuda_array(a, sync=False) for a in arrays]


def torch_add(n):
    import torch

    a, b, c = (torch.rand(n, device="cuda") for _ in range(3))
    seconds = on_device(lambda: torch.add(a, b, out=c))
    assert torch.equal(c, a + b)
    return seconds, 0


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


def cupy_sort(source):
    keys = cp.sort(source)
    assert (keys.real[1:] >= keys.real[:-1]).all()
    return on_device(keys.sort, lambda: cp.copyto(keys, source)), 0


def cupy_sort_uint32(n):
    return cupy_sort(cp.random.randint(0, 1 << 32, n, dtype=cp.int64).astype(cp.uint32))


def cupy_sort_float32(n):
    return cupy_sort(floats(n))


def cupy_sort_int64(n):
    high, low = (cp.random.randint(0, 1 << bits, n, dtype=cp.int64) for bits in (31, 32))
    return cupy_sort(high << 32 | low)


def fastest(*calls):
    return min(on_device(call) for call in calls), 0


def keys_below(kinds, n):
    import torch

    return torch.randint(kinds, (n,), dtype=torch.int32, device="cuda")


def torch_sort(n):
    keys = keys_below((1 << 31) - 1, n)
    return fastest(lambda: keys.sort(stable=True))


def cupy_sort_complex(n):
    """Complex numbers have no radix order, so this is a merge sort with a comparison."""
    return cupy_sort(floats(2 * n).view(cp.complex64))


def either_unique(n):
    keys = keys_below(n // 64, n)
    same = cp.asarray(keys)
    assert len(keys.unique()) == len(cp.unique(same))
    return fastest(keys.unique, lambda: cp.unique(same))


def torch_sum_by_key(n):
    import torch

    keys, values = keys_below(n // 64, n), torch.rand(n, device="cuda")

    def by_inverse():
        distinct, places = keys.unique(return_inverse=True)
        return torch.zeros(len(distinct), device="cuda").index_add_(0, places, values)

    def by_sorting():
        ordered, places = keys.sort()
        distinct, group = ordered.unique_consecutive(return_inverse=True)
        return torch.zeros(len(distinct), device="cuda").index_add_(0, group, values[places])

    assert torch.allclose(by_inverse(), by_sorting(), rtol=1e-4)
    return fastest(by_inverse, by_sorting)


def segments_of(mean, n):
    import torch

    x = torch.rand(n, device="cuda")
    offsets = keys_below(n, n // mean + 1).long().sort().values
    places, values = cp.asarray(offsets), cp.asarray(x)

    def reduce():
        return torch.segment_reduce(x, "sum", offsets=offsets, unsafe=True)

    assert math.isclose(reduce().double().sum().item(), x[offsets[0] : offsets[-1]].double().sum().item(), rel_tol=1e-4)
    return fastest(reduce, lambda: cp.add.reduceat(values, places))


def either_short_segments(n):
    return segments_of(16, n)


def either_long_segments(n):
    return segments_of(1024, n)


def torch_nonzero(n):
    text = keys_below(64, n).byte()
    return fastest(lambda: (text == 10).nonzero())


def torch_amax(n):
    import torch

    return fastest(torch.rand(n, device="cuda").amax)


def either_scatter_max(n):
    import torch

    bins, x, most = keys_below(1024, n), torch.rand(n, device="cuda"), torch.zeros(1024, device="cuda")
    wide, same = bins.long(), [cp.asarray(a) for a in (most, bins, x)]
    return fastest(lambda: most.scatter_reduce_(0, wide, x, "amax"), lambda: cp.maximum.at(*same))


def cublas_product(n):
    a, b, c = floats(n, n), floats(n, n), floats(n, n)
    cp.matmul(a, b, out=c)
    assert cp.allclose(c[0], a[0].astype(cp.float64) @ b.astype(cp.float64), rtol=1e-5)
    return on_device(lambda: cp.matmul(a, b, out=c)), 0


def check_first_body(out, bodies):
    d = (bodies[:, :3] - bodies[0, :3]).astype(cp.float64)
    want = (d * (bodies[:, 3] / ((d * d).sum(1) + 0.01) ** 1.5)[:, None]).sum(0)
    assert cp.linalg.norm(out[0] - want) < 1e-3 * cp.linalg.norm(want)


def numba_nbody(n):
    """Stages the bodies in shared memory, and takes the hardware's approximate inverse root."""

    def timed(tile):
        @cuda.jit(fastmath=True)
        def nbody(out, bodies):
            staged = cuda.shared.array((tile, 4), float32, alignment=16)
            i, t = cuda.grid(1), cuda.threadIdx.x
            x, y, z = bodies[i, 0], bodies[i, 1], bodies[i, 2]
            ax = ay = az = float32(0)
            for start in range(0, bodies.shape[0], tile):
                for d in range(4):
                    staged[t, d] = bodies[start + t, d]
                cuda.syncthreads()
                for j in range(tile):
                    dx, dy, dz = staged[j, 0] - x, staged[j, 1] - y, staged[j, 2] - z
                    r = libdevice.rsqrtf(dx * dx + dy * dy + dz * dz + float32(0.01))
                    pull = staged[j, 3] * r * r * r
                    ax += dx * pull
                    ay += dy * pull
                    az += dz * pull
                cuda.syncthreads()
            out[i, 0], out[i, 1], out[i, 2] = ax, ay, az

        out, bodies = floats(n, 3), floats(n, 4)
        arrays, launch = for_numba(out, bodies), nbody[n // tile, tile]
        seconds = on_device(lambda: launch(*arrays))
        check_first_body(out, bodies)
        return seconds

    return min(timed(tile) for tile in (128, 256, 512) if n % tile == 0), 0


NBODY = r"""
extern "C" __global__ void nbody(float *out, const float4 *bodies, int n) {
    __shared__ float4 staged[TILE];
    int i = blockIdx.x * TILE + threadIdx.x;
    float4 p = bodies[i];
    float ax = 0, ay = 0, az = 0;
    for (int start = 0; start < n; start += TILE) {
        staged[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll 32
        for (int j = 0; j < TILE; j++) {
            float4 o = staged[j];
            float dx = o.x - p.x, dy = o.y - p.y, dz = o.z - p.z;
            float r = rsqrtf(0.01f + dx * dx + dy * dy + dz * dz), pull = o.w * r * r * r;
            ax += dx * pull, ay += dy * pull, az += dz * pull;
        }
        __syncthreads();
    }
    out[3 * i] = ax, out[3 * i + 1] = ay, out[3 * i + 2] = az;
}
"""


def cupy_nbody(n):
    """Is the same in CUDA C."""

    def timed(tile):
        nbody = cp.RawKernel(NBODY, "nbody", options=(f"-DTILE={tile}", "--use_fast_math"))
        out, bodies = floats(n, 3), floats(n, 4)
        seconds = on_device(lambda: nbody((n // tile,), (tile,), (out, bodies, np.int32(n))))
        check_first_body(out, bodies)
        return seconds

    return min(timed(tile) for tile in (128, 256, 512) if n % tile == 0), 0


def cupy_gradient(side):
    """Has the same fused kernels as ours, allocates nothing in the loop, and takes the faster sparse product."""
    import scipy.sparse
    from cupy import cublas
    from cupyx.scipy.sparse import csr_matrix

    line = scipy.sparse.diags([-1.0, 2.005, -1.0], [-1, 0, 1], shape=(side, side))
    m = csr_matrix(scipy.sparse.kronsum(line, line, format="csr").astype(np.float32))
    b = scrambled(side * side)
    x, r, p, product = (cp.empty_like(b) for _ in range(4))
    rr, pmp = cp.empty((), cp.float32), cp.empty((), cp.float32)

    rows = cp.ElementwiseKernel(
        "raw int32 starts, raw int32 columns, raw float32 values, raw float32 p",
        "float32 mp",
        "float sum = 0; for (int j = starts[i]; j < starts[i + 1]; j++) sum += values[j] * p[columns[j]]; mp = sum;",
        "rows",
    )
    advance = cp.ElementwiseKernel(
        "float32 p, float32 mp, float32 rr, float32 pmp",
        "float32 x, float32 r",
        "float alpha = rr / pmp; x += alpha * p; r -= alpha * mp;",
        "advance",
    )
    turn = cp.ElementwiseKernel("float32 r, float32 beta", "float32 p", "p = r + beta * p;", "turn")

    def solve(multiply):
        x.fill(0)
        cp.copyto(r, b)
        cp.copyto(p, b)
        last = float(cublas.dot(r, r, out=rr))
        goal = last * 1e-10
        for _ in range(1000):
            if not last > goal:
                break
            mp = multiply()
            cublas.dot(p, mp, out=pmp)
            advance(p, mp, rr, pmp, x, r)
            following = float(cublas.dot(r, r, out=rr))
            turn(r, np.float32(following / last), p)
            last = following

    def timed(multiply):
        return by_the_clock(lambda: solve(multiply)), float(x.sum(dtype=cp.float64))

    return min(timed(lambda: m @ p), timed(lambda: rows(m.indptr, m.indices, m.data, p, product)))


def kmeans_arrays(n):
    """Returns the points, the centres, the next centres, the sums and the counts."""
    points = scrambled(8 * n).reshape(n, 8)
    return points, points[:64].copy(), floats(64, 8), cp.zeros((64, 8), cp.float32), cp.zeros(64, cp.int32)


def best_step(step, centres):
    """Times a step of k-means with several numbers of blocks. The answer is how far the centres move."""
    return min((by_the_clock(lambda: step(blocks)), float(abs(step(blocks) - centres.get()).sum())) for blocks in (1024, 4096))


def numba_kmeans(n):
    """Is the algorithm of kernels.Assign."""

    @cuda.jit(fastmath=True)
    def assign(sums, counts, points, centres):
        near, half_norms = cuda.shared.array((64, 8), float32, alignment=16), cuda.shared.array(64, float32)
        block_sums, block_counts = cuda.shared.array((8, 64), float32), cuda.shared.array(64, int32)
        t = cuda.threadIdx.x
        if t < 64:
            norm = float32(0)
            for d in range(8):
                near[t, d] = centres[t, d]
                norm += centres[t, d] * centres[t, d]
                block_sums[d, t] = 0
            half_norms[t] = norm * float32(0.5)
            block_counts[t] = 0
        cuda.syncthreads()
        p = cuda.local.array(8, float32)
        for i in range(cuda.grid(1), points.shape[0], cuda.gridsize(1)):
            for d in range(8):
                p[d] = points[i, d]
            nearest, least = 0, float32(math.inf)
            for c in range(64):
                score = half_norms[c]
                for d in range(8):
                    score -= p[d] * near[c, d]
                if score < least:
                    nearest, least = c, score
            for d in range(8):
                cuda.atomic.add(block_sums, (d, nearest), p[d])
            cuda.atomic.add(block_counts, nearest, 1)
        cuda.syncthreads()
        if t < 64:
            for d in range(8):
                cuda.atomic.add(sums, (t, d), block_sums[d, t])
            cuda.atomic.add(counts, t, block_counts[t])

    @cuda.jit
    def recentre(following, sums, counts):
        c = cuda.grid(1)
        for d in range(8):
            following[c, d] = sums[c, d] / float32(max(counts[c], 1))
            sums[c, d] = 0
        counts[c] = 0

    arrays = kmeans_arrays(n)
    points, centres, following, sums, counts = for_numba(*arrays)

    def step(blocks):
        assign[blocks, 256](sums, counts, points, centres)
        recentre[1, 64](following, sums, counts)
        return following.copy_to_host()

    return best_step(step, arrays[1])


KMEANS = r"""
extern "C" __global__ void assign(float *sums, int *counts, const float4 *__restrict__ points, const float4 *centres, int n) {
    __shared__ float4 near[128];
    __shared__ float half_norms[64], block_sums[8][64];
    __shared__ int block_counts[64];
    int t = threadIdx.x;
    if (t < 64) {
        float4 a = near[2 * t] = centres[2 * t], b = near[2 * t + 1] = centres[2 * t + 1];
        half_norms[t] = (a.x * a.x + a.y * a.y + a.z * a.z + a.w * a.w + b.x * b.x + b.y * b.y + b.z * b.z + b.w * b.w) / 2;
        block_counts[t] = 0;
        for (int d = 0; d < 8; d++) block_sums[d][t] = 0;
    }
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) {
        float4 p = points[2 * i], q = points[2 * i + 1];
        int nearest = 0;
        float least = 3e38f;
#pragma unroll 16
        for (int c = 0; c < 64; c++) {
            float4 a = near[2 * c], b = near[2 * c + 1];
            float score = half_norms[c] - p.x * a.x - p.y * a.y - p.z * a.z - p.w * a.w - q.x * b.x - q.y * b.y - q.z * b.z - q.w * b.w;
            if (score < least) nearest = c, least = score;
        }
        float parts[8] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w};
        for (int d = 0; d < 8; d++) atomicAdd(&block_sums[d][nearest], parts[d]);
        atomicAdd(&block_counts[nearest], 1);
    }
    __syncthreads();
    if (t < 64) {
        for (int d = 0; d < 8; d++) atomicAdd(&sums[8 * t + d], block_sums[d][t]);
        atomicAdd(&counts[t], block_counts[t]);
    }
}

extern "C" __global__ void recentre(float *following, float *sums, int *counts) {
    int c = threadIdx.x;
    for (int d = 0; d < 8; d++) {
        following[8 * c + d] = sums[8 * c + d] / max(counts[c], 1);
        sums[8 * c + d] = 0;
    }
    counts[c] = 0;
}
"""


def cupy_kmeans(n):
    """Is the same in CUDA C, with wide loads."""
    module = cp.RawModule(code=KMEANS)
    assign, recentre = module.get_function("assign"), module.get_function("recentre")
    points, centres, following, sums, counts = kmeans_arrays(n)

    def step(blocks):
        assign((blocks,), (256,), (sums, counts, points, centres, np.int32(n)))
        recentre((1,), (64,), (following, sums, counts))
        return following.get()

    return best_step(step, centres)


print(*globals()[NAME](SIZE))
