"""Times PyTorch at the jobs that standard input names, and prints a line for each: its name, seconds and form.

A job's function returns its forms, of which the fastest counts. Where PyTorch has nothing fast, the form is a sum or
a copy that moves as many bytes.
"""

import statistics
import sys
import time
import traceback

import torch
import torch.nn.functional as F


def median(call):
    """Times a call in the same way as measure.go."""

    def run(calls):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            call()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / calls

    once = max(min(run(1), run(1), run(1)), 100e-6)
    calls = max(1, int(4e-3 / once))
    return statistics.median([run(calls) for _ in range(21 if once < 20e-3 else 3)])


def floats(*shape):
    return torch.rand(shape, device="cuda", dtype=torch.float32)


def read(size):
    x = floats(size // 4)
    return {"a sum of as many bytes": lambda: x.sum()}


def copy(size):
    x = floats(size // 4)
    y = torch.empty_like(x)
    return {"a copy of as many bytes": lambda: y.copy_(x)}


def rows_times_vector(rows, width):
    m, v = floats(rows, width), floats(width)
    return {"mv": lambda: torch.mv(m, v)}


def search():
    return rows_times_vector(262144, 768)


def matVec():
    return rows_times_vector(14336, 4096)


def softmax():
    x = floats(65536, 2048)
    return {"softmax": lambda: torch.softmax(x, dim=1)}


def layerNorm():
    x, weights = floats(65536, 2048), floats(2048)
    return {"layer_norm": lambda: F.layer_norm(x, [2048], weight=weights)}


def linear():
    x, weights = floats(4096, 4096), floats(4096, 4096)
    return {"linear": lambda: F.linear(x, weights)}


def product():
    a, b = floats(4096, 4096), floats(4096, 4096)
    return {"mm": lambda: torch.mm(a, b)}


def columnSums():
    table = floats(262144, 1024)
    return {"sum": lambda: table.sum(dim=0)}


def histogram():
    return read(1 << 28)


def filteredTotal():
    return read(4 << 28)


def move():
    return copy(28 << 25)


def heat():
    return copy(4 * 512**3)


def nearest():
    points, centres = floats(131072, 128), floats(1024, 128)
    return {"cdist, amin": lambda: torch.cdist(points, centres).amin(dim=1)}


def hashRows():
    return read(256 << 20)


def drawdown():
    return read(4 * 50000 * 2520)


def lowPass():
    return copy(4 * 32768 * 4000)


def countKmers():
    return read(250_000_000)


def revenue():
    return read(16 * 50_000_000)


def nextToken():
    logits = floats(512, 128256)
    return {"argmax": lambda: logits.argmax(dim=1), "max": lambda: logits.max(dim=1)}


def covariance():
    samples = floats(10000, 2048)
    return {"mm, div": lambda: torch.mm(samples.t(), samples).div_(9999)}


def shortcuts():
    a = floats(3000, 3000)
    return {"mm of as many steps": lambda: torch.mm(a, a)}


def edges():
    return copy(4 * 8000 * 12000)


def dailyHigh():
    days = floats(3_000_000, 48)
    return {"amax": lambda: days.amax(dim=1), **read(4 * 48 * 3_000_000)}


def tanimoto():
    return read(8 * 32 * 2_000_000)


def sensorRanges():
    readings = floats(400_000, 384)
    return {"aminmax": lambda: torch.aminmax(readings, dim=0)}


def placeMesh():
    return copy(32 * 16_000_000)


def checksum():
    return read(1500 * 500_000)


def stockLevels():
    # Two tables are read and one is written, and a copy moves its size twice.
    return copy(3 * 4 * 200_000 * 365 // 2)


def loudness():
    tracks = floats(320, 441_000)
    return {"vector_norm, div": lambda: torch.linalg.vector_norm(tracks, dim=1).div_(441_000**0.5)}


def gcContent():
    return read(1500 * 500_000)


def triage():
    patients, weights, biases, votes = floats(200_000, 120), floats(384, 120), floats(384), floats(384)

    def score(hidden):
        return torch.mv(hidden, votes).sigmoid_()

    forms = {"linear, relu, mv, sigmoid": lambda: score(F.linear(patients, weights, biases).relu_())}
    if hasattr(torch, "_addmm_activation"):  # private, but it saves a pass over the hidden layer
        forms["addmm with relu, mv, sigmoid"] = lambda: score(torch._addmm_activation(biases, patients, weights.t()))
    return forms


def beamform():
    steering, signals = floats(48, 360, 256), floats(48, 256, 4000)
    return {"bmm, square": lambda: torch.bmm(steering, signals).square_()}


def countTraffic():
    return read(12 * 60_000_000)


def strongestGusts():
    return read((2 + 2) * 150_000_000)


def tick():
    return copy(36 * 12_000_000)


def vonMises():
    return read((36 + 4) * 20_000_000)


def smoothSky():
    return copy(4 * 9576 * 6388)


def advect():
    # Three grids are read and one is written, and a copy moves its size twice.
    return copy(4 * 4 * 10800 * 5401 // 2)


def gradeExams():
    return read((180 + 4) * 3_300_000)


def reserves():
    return copy(4 * 310_000 * 420)


def peakShaking():
    return read(4 * 450 * 360_000)


def powerFactor():
    return read(2 * 4 * 700 * 153_600)


def compareHabitats():
    # The totals could come from the rows' sums, so only the differences count as steps.
    surveyed, reference = floats(6500, 870), floats(2300, 870)
    return {"mm of as many steps": lambda: torch.mm(surveyed, reference.t())}


def guessLanguage():
    frequencies, likelihoods, priors = floats(150_000, 729), floats(176, 729), floats(176)
    return {"linear, argmax": lambda: F.linear(frequencies, likelihoods, priors).argmax(dim=1)}


def tallyRound():
    return read(8 * 75_000_000)


def mapPickups():
    return read((4 + 4) * 85_000_000)


def trackFlights():
    # A flight is read and written and an echo is read, and a copy moves its size twice.
    return copy((32 + 32 + 16) * 14_000_000 // 2)


def payroll():
    # A timesheet is read and a payslip is written, and a copy moves its size twice.
    return copy((32 + 24) * 18_000_000 // 2)


def spreadFire():
    return copy(19_000 * 13_500)


def seep():
    # Two grids are read and one is written, and a copy moves its size twice.
    return copy(3 * 4 * 900 * 750 * 130 // 2)


def climbing():
    return read((4 * 1150 + 8) * 140_000)


def levelSpectra():
    return copy(4 * 170_000 * 701)


def countRejects():
    return read(4 * 650_000 * 230)


def rateMotors():
    return read(4 * 540 * 250_001)


def predictStars():
    # The average and the biases ride in the product as further factors, which saves a pass over the ratings. Two
    # would do, but four keep the rows aligned.
    viewers, films = floats(21_000, 204), floats(9700, 204)
    return {"mm, clamp": lambda: torch.mm(viewers, films.t()).clamp_(1, 5)}


def scoreDiets():
    servings, contents, needs = floats(260_000, 620), floats(620, 150), floats(150)
    return {"div, mm, clamp, mean": lambda: torch.mm(servings, contents / needs).clamp_(max=1).mean(dim=1)}


def profileEndpoints():
    return read(8 * 90_000_000)


def bookRooms():
    return read((4 + 1 + 1) * 110_000_000)


def separateInks():
    # Three bytes are read and four are written, and a copy moves its size twice.
    return copy((3 + 4) * 9933 * 14043 // 2)


def balanceCells():
    return copy(48 * 9_500_000)


def ruggedness():
    # Two bytes are read and four are written, and a copy moves its size twice.
    return copy((2 + 4) * 10801 * 14401 // 2)


def growSpots():
    return copy(8 * 9000 * 6500)


def bfloatLinear():
    a, b = floats(4096, 4096).bfloat16(), floats(4096, 4096).bfloat16()
    return {"linear": lambda: F.linear(a, b)}


def bfloatProduct():
    a, b = floats(4096, 4096).bfloat16(), floats(4096, 4096).bfloat16()
    return {"mm": lambda: torch.mm(a, b)}


def halfGradient():
    a, b = floats(4096, 4096).half(), floats(4096, 4096).half()
    return {"mm": lambda: torch.mm(a.t(), b)}


def signed_bytes():
    return torch.randint(-128, 128, (4096, 4096), device="cuda", dtype=torch.int8)


def byteLinear():
    a, b = signed_bytes(), signed_bytes()
    return {"_int_mm": lambda: torch._int_mm(a, b.t())}


def byteProduct():
    a, b = signed_bytes(), signed_bytes()
    return {"_int_mm": lambda: torch._int_mm(a, b), "a transposed copy, _int_mm": lambda: torch._int_mm(a, b.t().contiguous().t())}


def oddLinear():
    a, b = floats(4001, 4093).bfloat16(), floats(4099, 4093).bfloat16()
    return {"linear": lambda: F.linear(a, b)}


def main():
    torch.backends.cuda.matmul.allow_tf32 = False
    status = 0
    for name in sys.stdin.read().split():
        try:
            seconds, form = min((median(call), form) for form, call in globals()[name]().items())
            print(name, seconds, form, flush=True)
        except Exception:
            print(f"the peer of {name} failed:", file=sys.stderr)
            traceback.print_exc()
            status = 1
    return status


sys.exit(main())
