package main

import "github.com/gokernel/gokernel/runtime"

// A job is a kernel at work. Its peer is the function of the same name in peers.py, which repeats its full sizes.
type job struct {
	name      string
	precision precision
	setUp     func(d *data) launcher
}

type launcher func(q *runtime.Queue)

// A set is jobs whose ratios have a common mean.
type set struct {
	name string
	jobs []job
}

var sets = []set{{"tuned", tunedJobs}, {"further", furtherJobs}}

var tunedJobs = []job{
	{"search", exact, func(d *data) launcher {
		n, width := d.size(262144, 523), d.size(768, 197)
		scores, embeddings, query := output[float32](d, n), d.floats(n*width), d.floats(width)
		return func(q *runtime.Queue) { launchSearch(q, runtime.Range(n), scores, embeddings, query) }
	}},
	{"matVec", fastmath, func(d *data) launcher {
		n, width := d.size(14336, 53), d.size(4096, 2053)
		out, weights, in := output[float32](d, n), d.floats(n*width), d.floats(width)
		return func(q *runtime.Queue) { launchMatVec(q, runtime.Range(n), out, weights, in) }
	}},
	{"softmax", exactOnOneDevice, func(d *data) launcher {
		n, classes := d.size(65536, 523), d.size(2048, 71)
		out, logits := output[float32](d, n*classes), d.floats(n*classes)
		return func(q *runtime.Queue) { launchSoftmax(q, runtime.Range(n), out, logits, classes) }
	}},
	{"layerNorm", fastmath, func(d *data) launcher {
		n, width := d.size(65536, 263), d.size(2048, 331)
		out, in, weights := output[float32](d, n*width), d.floats(n*width), d.floats(width)
		return func(q *runtime.Queue) { launchLayerNorm(q, runtime.Range(n), out, in, weights) }
	}},
	{"linear", exact, func(d *data) launcher {
		n := d.size(4096, 139)
		out, in, weights := output[float32](d, n*n), d.floats(n*n), d.floats(n*n)
		return func(q *runtime.Queue) { launchLinear(q, runtime.Range(n, n), out, in, weights, n) }
	}},
	{"product", fastmath, func(d *data) launcher {
		n := d.size(4096, 139)
		c, a, b := output[float32](d, n*n), d.floats(n*n), d.floats(n*n)
		return func(q *runtime.Queue) { launchProduct(q, runtime.Range(n, n), c, a, b, n) }
	}},
	{"columnSums", fastmath, func(d *data) launcher {
		rows, n := d.size(262144, 4001), d.size(1024, 41)
		totals, table := output[float32](d, n), d.floats(rows*n)
		return func(q *runtime.Queue) { launchColumnSums(q, runtime.Range(n), totals, table, rows) }
	}},
	{"histogram", exact, func(d *data) launcher {
		n := d.size(1<<28, 70001)
		counts, text := output[[256]uint32](d, 1), input(d, n, (*source).byte)
		return func(q *runtime.Queue) { launchHistogram(q, runtime.Range(n), &counts[0], text) }
	}},
	{"filteredTotal", exact, func(d *data) launcher {
		n := d.size(1<<28, 70001)
		total, amounts := output[int64](d, 1), input(d, n, func(s *source) int32 { return s.below(1000) })
		return func(q *runtime.Queue) { launchFilteredTotal(q, runtime.Range(n), &total[0], amounts, 500) }
	}},
	{"move", exact, func(d *data) launcher {
		n := d.size(1<<25, 10007)
		bodies := updated(d, n, func(s *source) body { return body{s.vector(), s.vector(), s.float()} })
		return func(q *runtime.Queue) { launchMove(q, runtime.Range(n), bodies, 0.01) }
	}},
	{"heat", exact, func(d *data) launcher {
		n := d.size(512, 37)
		after, before := output[float32](d, n*n*n), d.floats(n*n*n)
		return func(q *runtime.Queue) { launchHeat(q, runtime.Range(n, n, n), after, before, n) }
	}},
	{"nearest", fastmath, func(d *data) launcher {
		n, count, width := d.size(131072, 523), d.size(1024, 43), d.size(128, 29)
		out, points, centres := output[float32](d, n), d.floats(n*width), d.floats(count*width)
		return func(q *runtime.Queue) { launchNearest(q, runtime.Range(n), out, points, centres, count, width) }
	}},
	{"hashRows", exact, func(d *data) launcher {
		n, size := d.size(1<<20, 1033), d.size(256, 83)
		hashes, records := output[uint32](d, n), input(d, n*size, (*source).byte)
		return func(q *runtime.Queue) { launchHashRows(q, runtime.Range(n), hashes, records, size) }
	}},
}

var furtherJobs = []job{
	{"drawdown", exact, func(d *data) launcher {
		assets, days := d.size(50000, 523), d.size(2520, 251)
		falls, prices := output[float32](d, assets), d.matrix(assets, days)
		return func(q *runtime.Queue) { launchDrawdown(q, runtime.Range(assets), falls, prices) }
	}},
	{"lowPass", exact, func(d *data) launcher {
		n, samples := d.size(32768, 263), d.size(4000, 331)
		out, clips := matrix[float32]{output[float32](d, n*samples), n, samples}, d.matrix(n, samples)
		return func(q *runtime.Queue) { launchLowPass(q, runtime.Range(n), out, clips, 0.125) }
	}},
	{"countKmers", exact, func(d *data) launcher {
		n, k := d.size(250_000_000, 70001), d.size(5, 3)
		counts, genome := output[uint32](d, 1<<(2*k)), input(d, n, func(s *source) byte { return s.byte() % 4 })
		return func(q *runtime.Queue) { launchCountKmers(q, runtime.Range(n-k+1), counts, genome, k) }
	}},
	{"revenue", exact, func(d *data) launcher {
		n, stores := d.size(50_000_000, 30011), d.size(500, 13)
		byStore := output[int64](d, stores)
		sales := input(d, n, func(s *source) sale { return sale{s.below(stores), s.below(365), 1 + s.below(20), s.below(100000)} })
		return func(q *runtime.Queue) { launchRevenue(q, runtime.Range(n), byStore, sales, 90) }
	}},
	{"nextToken", exact, func(d *data) launcher {
		texts, vocabulary := d.size(512, 11), d.size(128256, 9001)
		tokens, logits := output[int32](d, texts), d.matrix(texts, vocabulary)
		return func(q *runtime.Queue) { launchNextToken(q, runtime.Range(texts), tokens, logits) }
	}},
	{"covariance", fastmath, func(d *data) launcher {
		count, n := d.size(10000, 211), d.size(2048, 75)
		out := matrix[float32]{output[float32](d, n*n), n, n}
		samples := matrix[float32]{input(d, count*n, func(s *source) float32 { return 20*s.float() - 10 }), count, n}
		return func(q *runtime.Queue) { launchCovariance(q, runtime.Range(n, n), out, samples) }
	}},
	{"shortcuts", exact, func(d *data) launcher {
		n := d.size(3000, 139)
		next := matrix[int32]{output[int32](d, n*n), n, n}
		distance := matrix[int32]{input(d, n*n, func(s *source) int32 { return s.below(1e6) }), n, n}
		return func(q *runtime.Queue) { launchShortcuts(q, runtime.Range(n, n), next, distance) }
	}},
	{"edges", exact, func(d *data) launcher {
		height, width := d.size(8000, 67), d.size(12000, 149)
		strength, image := output[float32](d, height*width), d.matrix(height, width)
		return func(q *runtime.Queue) { launchEdges(q, runtime.Range(height*width), strength, image) }
	}},
	{"dailyHigh", exact, func(d *data) launcher {
		n := d.size(3_000_000, 1033)
		highs := output[float32](d, n)
		days := input(d, n, func(s *source) (temperatures day) {
			for i := range temperatures {
				temperatures[i] = 40*s.float() - 10
			}
			return temperatures
		})
		return func(q *runtime.Queue) { launchDailyHigh(q, highs, days) }
	}},
	{"tanimoto", exact, func(d *data) launcher {
		n, words := d.size(2_000_000, 1033), d.size(32, 19)
		similarity, query := output[float32](d, n), input(d, words, (*source).bits)
		fingerprints := matrix[uint64]{input(d, n*words, (*source).bits), n, words}
		return func(q *runtime.Queue) { launchTanimoto(q, runtime.Range(n), similarity, fingerprints, query) }
	}},
	{"sensorRanges", exact, func(d *data) launcher {
		samples, channels := d.size(400_000, 4001), d.size(384, 23)
		ranges, readings := output[interval](d, channels), d.floats(samples*channels)
		return func(q *runtime.Queue) { launchSensorRanges(q, runtime.Range(channels), ranges, readings) }
	}},
	{"placeMesh", exact, func(d *data) launcher {
		n := d.size(16_000_000, 10007)
		world := output[vertex](d, n)
		model := input(d, n, func(s *source) vertex { return vertex{s.vector(), s.vector(), [2]float32{s.float(), s.float()}} })
		p := pose{[3]vector{{0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, {0.48, 0.64, 0.6}}, vector{1, 2, 3}}
		return func(q *runtime.Queue) { launchPlaceMesh(q, runtime.Range(n), world, model, p) }
	}},
}
