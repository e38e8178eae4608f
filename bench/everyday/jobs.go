package main

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/runtime"
)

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

var sets = []set{{"tuned", tunedJobs}, {"further", furtherJobs}, {"blind", blindJobs}, {"studied", studiedJobs}, {"unseen", unseenJobs}, {"narrow", narrowJobs}}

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

var blindJobs = []job{
	{"checksum", exact, func(d *data) launcher {
		n, length := d.size(500_000, 523), d.size(1500, 187)
		sums, packets := output[uint32](d, n), input(d, n*length, (*source).byte)
		return func(q *runtime.Queue) { launchChecksum(q, runtime.Range(n), sums, packets, length) }
	}},
	{"stockLevels", exact, func(d *data) launcher {
		n, days := d.size(200_000, 523), d.size(365, 101)
		units := func(s *source) int32 { return s.below(50) }
		levels, opening := output[int32](d, n*days), input(d, n, units)
		delivered, demand := input(d, n*days, units), input(d, n*days, units)
		return func(q *runtime.Queue) {
			launchStockLevels(q, runtime.Range(n), levels, opening, delivered, demand, days)
		}
	}},
	{"loudness", fastmath, func(d *data) launcher {
		n, samples := d.size(320, 11), d.size(441_000, 9001)
		rms, tracks := output[float32](d, n), d.signed(n*samples, 1)
		return func(q *runtime.Queue) { launchLoudness(q, runtime.Range(n), rms, tracks) }
	}},
	{"gcContent", exact, func(d *data) launcher {
		n, window := d.size(1500, 13), d.size(500_000, 9001)
		shares := output[float32](d, n)
		genome := input(d, n*window, func(s *source) byte { return "ACGTACGTACGTAATTN"[s.below(17)] })
		return func(q *runtime.Queue) { launchGcContent(q, runtime.Range(n), shares, genome, window) }
	}},
	{"triage", fastmath, func(d *data) launcher {
		n, inputs, units := d.size(200_000, 523), d.size(120, 29), d.size(384, 43)
		risks, patients := output[float32](d, n), d.floats(n*inputs)
		model := network{inputs, d.signed(units*inputs, 0.2), d.signed(units, 0.2), d.signed(units, 0.2)}
		return func(q *runtime.Queue) { launchTriage(q, runtime.Range(n), risks, patients, model) }
	}},
	{"beamform", fastmath, func(d *data) launcher {
		bands, beams, sensors, times := d.size(48, 3), d.size(360, 67), d.size(256, 37), d.size(4000, 139)
		power := output[float32](d, bands*beams*times)
		steering, signals := d.signed(bands*beams*sensors, 1), d.signed(bands*sensors*times, 1)
		return func(q *runtime.Queue) {
			launchBeamform(q, runtime.Range(times, beams, bands), power, steering, signals, beams, sensors, times)
		}
	}},
	{"countTraffic", exact, func(d *data) launcher {
		n := d.size(60_000_000, 30011)
		byProtocol := output[[256]traffic](d, 1)
		protocols := []uint8{6, 6, 6, 6, 6, 6, 17, 17, 17, 1, 47, 50} // mostly TCP and UDP
		headers := input(d, n, func(s *source) header {
			return header{uint32(s.bits()), uint32(s.bits()), uint16(40 + s.below(1461)), protocols[s.below(len(protocols))], s.byte()}
		})
		return func(q *runtime.Queue) { launchCountTraffic(q, runtime.Range(n), &byProtocol[0], headers) }
	}},
	{"strongestGusts", exact, func(d *data) launcher {
		n, count := d.size(150_000_000, 30011), d.size(2400, 211)
		strongest := output[int32](d, count)
		stations := input(d, n, func(s *source) uint16 { return uint16(s.below(count)) })
		speeds := input(d, n, func(s *source) int16 { return int16(s.below(80)*s.below(80) - 1) })
		return func(q *runtime.Queue) { launchStrongestGusts(q, runtime.Range(n), strongest, stations, speeds) }
	}},
	{"tick", exact, func(d *data) launcher {
		n := d.size(12_000_000, 10007)
		creatures := updated(d, n, func(s *source) creature {
			c := creature{health: s.below(1000), maxHealth: 1000, poison: max(s.below(20)-14, 0), mana: 100 * s.float()}
			for spell := range c.cooldowns {
				c.cooldowns[spell] = 30 * s.float()
			}
			return c
		})
		return func(q *runtime.Queue) { launchTick(q, runtime.Range(n), creatures, 1.0/60) }
	}},
	{"vonMises", exact, func(d *data) launcher {
		n := d.size(20_000_000, 10007)
		equivalent := output[float32](d, n)
		stresses := input(d, n, func(s *source) tensor {
			normal, shear := s.vector(), s.vector()
			return tensor{{normal.x, shear.z, shear.y}, {shear.z, normal.y, shear.x}, {shear.y, shear.x, normal.z}}
		})
		return func(q *runtime.Queue) { launchVonMises(q, equivalent, stresses) }
	}},
	{"smoothSky", fastmath, func(d *data) launcher {
		width, height := d.size(9576, 149), d.size(6388, 67)
		smooth, exposure := output[float32](d, width*height), d.floats(width*height)
		var spread [5][5]float32
		for y := range spread {
			for x := range spread[y] {
				spread[y][x] = 0.1 / float32(1+(x-2)*(x-2)+(y-2)*(y-2))
			}
		}
		return func(q *runtime.Queue) {
			launchSmoothSky(q, runtime.Range(width, height), smooth, exposure, width, height, spread)
		}
	}},
	{"advect", exact, func(d *data) launcher {
		g := globe{d.size(10800, 149), d.size(5401, 67)}
		n := g.longitudes * g.latitudes
		next, moisture, eastward, northward := output[float32](d, n), d.floats(n), d.signed(n, 1), d.signed(n, 1)
		return func(q *runtime.Queue) {
			launchAdvect(q, runtime.Range(g.longitudes, g.latitudes), next, moisture, eastward, northward, g, 0.25)
		}
	}},
}

var studiedJobs = []job{
	{"gradeExams", exact, func(d *data) launcher {
		students, questions := d.size(3_300_000, 523), d.size(180, 67)
		marks := output[int32](d, students)
		sheets := input(d, students*questions, func(s *source) byte { return "ABCDABCD "[s.below(9)] })
		key := input(d, questions, func(s *source) byte { return "ABCD"[s.below(4)] })
		points := input(d, questions, func(s *source) int32 { return 3 + s.below(4) })
		return func(q *runtime.Queue) { launchGradeExams(q, runtime.Range(students), marks, sheets, key, points) }
	}},
	{"reserves", exact, func(d *data) launcher {
		policies, months := d.size(310_000, 523), d.size(420, 101)
		held := output[float32](d, policies*months)
		mortality := input(d, policies*months, func(s *source) float32 { return s.float() / 500 })
		benefits := input(d, policies, func(s *source) float32 { return 50_000 + 450_000*s.float() })
		premiums := input(d, policies, func(s *source) float32 { return 20 + 200*s.float() })
		return func(q *runtime.Queue) {
			launchReserves(q, runtime.Range(policies), held, mortality, benefits, premiums, months, 0.997)
		}
	}},
	{"peakShaking", exact, func(d *data) launcher {
		stations, samples := d.size(450, 11), d.size(360_000, 9001)
		peaks := output[shaking](d, stations)
		traces := input(d, stations*samples, func(s *source) int32 {
			up, down := s.below(1<<23), s.below(1<<23)
			return up - down
		})
		return func(q *runtime.Queue) { launchPeakShaking(q, runtime.Range(stations), peaks, traces, samples) }
	}},
	{"powerFactor", fastmath, func(d *data) launcher {
		feeders, samples := d.size(700, 13), d.size(153_600, 9001)
		factors, volts, amps := output[float32](d, feeders), d.matrix(feeders, samples), d.matrix(feeders, samples)
		return func(q *runtime.Queue) { launchPowerFactor(q, runtime.Range(feeders), factors, volts, amps) }
	}},
	{"compareHabitats", fastmath, func(d *data) launcher {
		sites, references, species := d.size(6500, 139), d.size(2300, 75), d.size(870, 53)
		out, surveyed, reference := output[float32](d, sites*references), d.matrix(sites, species), d.matrix(references, species)
		return func(q *runtime.Queue) {
			launchCompareHabitats(q, runtime.Range(sites, references), out, surveyed, reference)
		}
	}},
	{"guessLanguage", exact, func(d *data) launcher {
		texts, languages, pairs := d.size(150_000, 523), d.size(176, 43), d.size(729, 59)
		logarithm := func(s *source) float32 { return -1 - 9*s.float() }
		guesses, frequencies := output[int32](d, texts), d.floats(texts*pairs)
		likelihoods, priors := input(d, languages*pairs, logarithm), input(d, languages, logarithm)
		return func(q *runtime.Queue) {
			launchGuessLanguage(q, runtime.Range(texts), guesses, frequencies, likelihoods, priors, pairs)
		}
	}},
	{"tallyRound", exact, func(d *data) launcher {
		const candidates = 11
		n, districts := d.size(75_000_000, 30011), d.size(435, 13)
		votes := output[atomic.Uint32](d, districts*candidates)
		ballots := input(d, n, func(s *source) ballot {
			b := ballot{district: uint16(s.below(districts))}
			for rank := range b.ranking {
				b.ranking[rank] = uint8(min(s.below(candidates), s.below(candidates))) // the first are the favourites
			}
			return b
		})
		eliminated := make([]bool, candidates)
		eliminated[4], eliminated[7], eliminated[9], eliminated[10] = true, true, true, true
		d.buffers = append(d.buffers, runtime.Keep(d.q, eliminated))
		return func(q *runtime.Queue) { launchTallyRound(q, runtime.Range(n), votes, ballots, eliminated) }
	}},
	{"mapPickups", exact, func(d *data) launcher {
		n := d.size(85_000_000, 30011)
		city := cityGrid{-18_000, -15_000, float32(d.size(300, 1700)), d.size(120, 21), d.size(100, 17)}
		metres := func(s *source) float32 { return 20_000 * (s.float() - s.float()) } // most are near the centre
		rides, eastings, northings := output[int32](d, city.columns*city.rows), input(d, n, metres), input(d, n, metres)
		return func(q *runtime.Queue) { launchMapPickups(q, runtime.Range(n), rides, eastings, northings, city) }
	}},
	{"trackFlights", exact, func(d *data) launcher {
		n := d.size(14_000_000, 10007)
		flights := updated(d, n, func(s *source) flight { return flight{uint32(s.bits()), s.vector(), s.vector(), s.below(3)} })
		echoes := input(d, n, func(s *source) echo { return echo{s.vector(), s.below(10) > 0} })
		return func(q *runtime.Queue) { launchTrackFlights(q, runtime.Range(n), flights, echoes, 4.8) }
	}},
	{"payroll", exact, func(d *data) launcher {
		n := d.size(18_000_000, 10007)
		payslips := output[payslip](d, n)
		timesheets := input(d, n, func(s *source) timesheet {
			t := timesheet{employee: int64(s.below(1e9)), centsPerHour: 1200 + s.below(6000), taxPercent: uint8(10 + s.below(30)), salaried: s.below(4) == 0}
			for i := range t.minutes {
				t.minutes[i] = int16(s.below(660))
			}
			return t
		})
		return func(q *runtime.Queue) { launchPayroll(q, payslips, timesheets) }
	}},
	{"spreadFire", exact, func(d *data) launcher {
		width, height := d.size(19_000, 149), d.size(13_500, 67)
		next := output[land](d, (width*height+3)/4*4)
		mix := []land{bare, bare, wooded, wooded, wooded, wooded, wooded, wooded, burning, burnt}
		forest := input(d, width*height, func(s *source) land { return mix[s.below(len(mix))] })
		return func(q *runtime.Queue) { launchSpreadFire(q, runtime.Range(width, height), next, forest, width, height) }
	}},
	{"seep", exact, func(d *data) launcher {
		nx, ny, nz := d.size(900, 41), d.size(750, 29), d.size(130, 13)
		n := nx * ny * nz
		next, head := output[float32](d, n), d.floats(n)
		conductivity := input(d, n, func(s *source) float32 { return 0.1 + s.float() })
		return func(q *runtime.Queue) { launchSeep(q, runtime.Range(n), next, head, conductivity, nx, ny, nz) }
	}},
}

var unseenJobs = []job{
	{"climbing", exact, func(d *data) launcher {
		rides, points := d.size(140_000, 523), d.size(1150, 101)
		climbs := output[climb](d, rides)
		altitudes := input(d, rides*points, func(s *source) float32 { return 300 + 5*s.float() })
		return func(q *runtime.Queue) { launchClimbing(q, runtime.Range(rides), climbs, altitudes, points) }
	}},
	{"levelSpectra", exact, func(d *data) launcher {
		n, wavelengths := d.size(170_000, 523), d.size(701, 89)
		levelled, spectra := matrix[float32]{output[float32](d, n*wavelengths), n, wavelengths}, d.matrix(n, wavelengths)
		return func(q *runtime.Queue) { launchLevelSpectra(q, runtime.Range(n), levelled, spectra) }
	}},
	{"countRejects", exact, func(d *data) launcher {
		parts, dimensions := d.size(650_000, 4001), d.size(230, 23)
		rejects, measurements := output[int32](d, dimensions), d.floats(parts*dimensions)
		drawing := input(d, dimensions, func(s *source) limits { return limits{s.float() / 50, 1 - s.float()/50} })
		return func(q *runtime.Queue) {
			launchCountRejects(q, runtime.Range(dimensions), rejects, measurements, drawing)
		}
	}},
	{"rateMotors", fastmath, func(d *data) launcher {
		motors, samples := d.size(540, 11), d.size(250_001, 9001)
		firings, thrust := output[firing](d, motors), d.matrix(motors, samples)
		return func(q *runtime.Queue) { launchRateMotors(q, runtime.Range(motors), firings, thrust, 1e-4) }
	}},
	{"predictStars", exact, func(d *data) launcher {
		people, titles, rank := d.size(21_000, 139), d.size(9700, 75), d.size(200, 37)
		stars := matrix[float32]{output[float32](d, people*titles), people, titles}
		tastes := func(n int) taste { return taste{matrix[float32]{d.signed(n*rank, 0.5), n, rank}, d.signed(n, 1)} }
		viewers, films := tastes(people), tastes(titles)
		return func(q *runtime.Queue) {
			launchPredictStars(q, runtime.Range(titles, people), stars, viewers, films, 3.5)
		}
	}},
	{"scoreDiets", fastmath, func(d *data) launcher {
		people, foods, nutrients := d.size(260_000, 523), d.size(620, 59), d.size(150, 43)
		adequacy, servings, contents := output[float32](d, people), d.floats(people*foods), d.floats(foods*nutrients)
		needs := input(d, nutrients, func(s *source) float32 { return float32(foods) * (0.2 + s.float()/10) })
		return func(q *runtime.Queue) {
			launchScoreDiets(q, runtime.Range(people), adequacy, servings, contents, needs, foods)
		}
	}},
	{"profileEndpoints", exact, func(d *data) launcher {
		n, endpoints := d.size(90_000_000, 30011), d.size(85, 13)
		byEndpoint := output[latencies](d, endpoints)
		statuses := []uint16{200, 200, 200, 200, 200, 200, 200, 204, 302, 304, 404, 500}
		requests := input(d, n, func(s *source) request {
			endpoint := min(s.below(endpoints), s.below(endpoints)) // the first are the busiest
			return request{uint32(200+s.below(2000)) << s.below(8), uint16(endpoint), statuses[s.below(len(statuses))]}
		})
		return func(q *runtime.Queue) { launchProfileEndpoints(q, runtime.Range(n), byEndpoint, requests) }
	}},
	{"bookRooms", exact, func(d *data) launcher {
		n, dates := d.size(110_000_000, 30011), d.size(1826, 211)
		change := output[atomic.Int32](d, dates)
		arrivals := input(d, n, func(s *source) int32 { return s.below(dates) })
		nights := input(d, n, func(s *source) uint8 { return uint8(1 + min(s.below(14), s.below(14))) })
		rooms := input(d, n, func(s *source) uint8 { return uint8(max(s.below(10)-6, 1)) })
		return func(q *runtime.Queue) { launchBookRooms(q, runtime.Range(n), change, arrivals, nights, rooms) }
	}},
	{"separateInks", exact, func(d *data) launcher {
		n := d.size(9933*14043, 10007)
		plates, poster := output[cmyk](d, n), input(d, n, func(s *source) rgb { return rgb{s.byte(), s.byte(), s.byte()} })
		return func(q *runtime.Queue) { launchSeparateInks(q, plates, poster) }
	}},
	{"balanceCells", exact, func(d *data) launcher {
		n := d.size(9_500_000, 10007)
		batteries := updated(d, n, func(s *source) battery {
			b := battery{amps: 20 * s.float(), charge: 100 * s.float(), capacity: 100}
			for i := range b.volts {
				b.volts[i] = 3.2 + s.float()/10
			}
			return b
		})
		return func(q *runtime.Queue) { launchBalanceCells(q, runtime.Range(n), batteries, 1.0/60, 0.05) }
	}},
	{"ruggedness", exact, func(d *data) launcher {
		rows, cols := d.size(10801, 67), d.size(14401, 149)
		index := output[float32](d, rows*cols)
		heights := matrix[int16]{input(d, rows*cols, func(s *source) int16 { return int16(800 + s.below(60)) }), rows, cols}
		return func(q *runtime.Queue) { launchRuggedness(q, runtime.Range(cols, rows), index, heights) }
	}},
	{"growSpots", exact, func(d *data) launcher {
		width, height := d.size(9000, 149), d.size(6500, 67)
		next := output[morphogens](d, width*height)
		skin := input(d, width*height, func(s *source) morphogens { return morphogens{s.float(), s.float() / 2} })
		return func(q *runtime.Queue) {
			launchGrowSpots(q, runtime.Range(width*height), next, skin, width, 0.035, 0.065)
		}
	}},
}
