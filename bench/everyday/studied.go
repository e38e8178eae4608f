package main

import (
	"math"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// These twelve were written without sight of the schedules, and have since guided them.

// gradeExams marks multiple-choice answer sheets. A wrong answer costs a point, and a blank costs nothing.
//
//gokernel:kernel
func gradeExams(it kernel.Item, marks []int32, sheets, key []byte, points []int32) {
	student := it.X()
	answers := sheets[student*len(key) : (student+1)*len(key)]
	var mark int32
	for question, answer := range answers {
		if answer == ' ' {
			continue
		}
		if answer == key[question] {
			mark += points[question]
		} else {
			mark--
		}
	}
	marks[student] = max(mark, 0)
}

// reserves finds what an insurer must hold for each life policy in each month, working back from the end of its term.
//
//gokernel:kernel
func reserves(it kernel.Item, held, mortality, benefits, premiums []float32, months int, discount float32) {
	policy := it.X()
	offset := policy * months
	var reserve float32
	for m := months - 1; m >= 0; m-- {
		dies := mortality[offset+m]
		reserve = discount*(dies*benefits[policy]+(1-dies)*reserve) - premiums[policy]
		held[offset+m] = reserve
	}
}

type shaking struct{ amplitude, sample int32 }

// peakShaking finds the largest swing in each seismometer's trace, and when it came.
//
//gokernel:kernel
func peakShaking(it kernel.Item, peaks []shaking, traces []int32, samples int) {
	trace := traces[it.X()*samples:]
	var peak shaking
	for t := 0; t < samples; t++ {
		swing := trace[t]
		if swing < 0 {
			swing = -swing
		}
		if swing > peak.amplitude {
			peak = shaking{swing, int32(t)}
		}
	}
	peaks[it.X()] = peak
}

// powerFactor is the ratio of real to apparent power on each feeder of an electricity grid.
//
//gokernel:kernel fastmath
func powerFactor(it kernel.Item, factors []float32, volts, amps matrix[float32]) {
	feeder := it.X()
	v, a := volts.Row(feeder), amps.Row(feeder)
	var power, vv, aa float32
	for t := range v {
		power += v[t] * a[t]
		vv += v[t] * v[t]
		aa += a[t] * a[t]
	}
	factors[feeder] = power / kernel.Sqrt(vv*aa)
}

func brayCurtis(a, b []float32) float32 {
	var unshared, total float32
	for species, count := range a {
		unshared += kernel.Abs(count - b[species])
		total += count + b[species]
	}
	if total == 0 {
		return 0
	}
	return unshared / total
}

// compareHabitats finds how much the wildlife of each surveyed site differs from that of each reference site.
//
//gokernel:kernel fastmath
func compareHabitats(it kernel.Item, dissimilarity []float32, surveyed, reference matrix[float32]) {
	i, j := it.X(), it.Y()
	dissimilarity[i*reference.rows+j] = brayCurtis(surveyed.Row(i), reference.Row(j))
}

// guessLanguage is a naive Bayes classifier on the frequencies of letter pairs in each text.
//
//gokernel:kernel
func guessLanguage(it kernel.Item, guesses []int32, frequencies, logLikelihoods, logPriors []float32, pairs int) {
	text := it.X()
	guess, best := -1, float32(-math.MaxFloat32)
	for language := 0; language < len(logPriors); language++ {
		score := logPriors[language]
		for p := 0; p < pairs; p++ {
			score += frequencies[text*pairs+p] * logLikelihoods[language*pairs+p]
		}
		if score > best {
			guess, best = language, score
		}
	}
	guesses[text] = int32(guess)
}

type ballot struct {
	district uint16
	ranking  [6]uint8
}

// tallyRound counts one round of a ranked-choice election. A ballot goes to its first candidate who is still standing.
//
//gokernel:kernel
func tallyRound(it kernel.Item, votes []atomic.Uint32, ballots []ballot, eliminated []bool) {
	b := ballots[it.X()]
	for _, candidate := range b.ranking {
		if !eliminated[candidate] {
			votes[int(b.district)*len(eliminated)+int(candidate)].Add(1)
			break
		}
	}
}

type cityGrid struct {
	west, south, cellSize float32
	columns, rows         int
}

// mapPickups counts the taxi rides that began in each cell of a city's map.
//
//gokernel:kernel
func mapPickups(it kernel.Item, rides []int32, eastings, northings []float32, city cityGrid) {
	x := (eastings[it.X()] - city.west) / city.cellSize
	y := (northings[it.X()] - city.south) / city.cellSize
	if x < 0 || y < 0 || int(x) >= city.columns || int(y) >= city.rows {
		return
	}
	atomic.AddInt32(&rides[int(y)*city.columns+int(x)], 1)
}

type flight struct {
	transponder        uint32
	position, velocity vector
	missed             int32
}

type echo struct {
	position vector
	detected bool
}

// trackFlights updates each aircraft's track from a sweep of the radar, with an alpha-beta filter.
//
//gokernel:kernel
func trackFlights(it kernel.Item, flights []flight, echoes []echo, dt float32) {
	const alpha, beta = 0.5, 0.1
	i := it.X()
	flights[i].position = flights[i].position.plus(flights[i].velocity.times(dt))
	if !echoes[i].detected {
		flights[i].missed++
		return
	}
	residual := echoes[i].position.plus(flights[i].position.times(-1))
	flights[i].position = flights[i].position.plus(residual.times(alpha))
	flights[i].velocity = flights[i].velocity.plus(residual.times(beta / dt))
	flights[i].missed = 0
}

type timesheet struct {
	employee     int64
	centsPerHour int32
	minutes      [7]int16
	taxPercent   uint8
	salaried     bool
}

type payslip struct{ employee, gross, tax int64 }

// payroll works out a week's pay. Those who are paid by the hour get half as much again beyond forty hours.
//
//gokernel:foreach
func payroll(t timesheet) payslip {
	const week = 40 * 60
	var worked int64
	for _, m := range t.minutes {
		worked += int64(m)
	}
	switch {
	case t.salaried:
		worked = week
	case worked > week:
		worked += (worked - week) / 2
	}
	gross := worked * int64(t.centsPerHour) / 60
	return payslip{employee: t.employee, gross: gross, tax: gross * int64(t.taxPercent) / 100}
}

type land uint8

const (
	bare land = iota
	wooded
	burning
	burnt
)

// spreadFire advances a wildfire by one step. A wood catches fire from two or more burning neighbours.
//
//gokernel:kernel
func spreadFire(it kernel.Item, next, forest []land, width, height int) {
	col, row := it.X(), it.Y()
	fires := 0
	for r := row - 1; r <= row+1; r++ {
		for c := col - 1; c <= col+1; c++ {
			if r >= 0 && r < height && c >= 0 && c < width && forest[r*width+c] == burning {
				fires++
			}
		}
	}
	state := forest[row*width+col]
	if state == burning {
		state = burnt
	} else if state == wooded && fires >= 2 {
		state = burning
	}
	next[row*width+col] = state
}

// seep is one Jacobi step towards the steady level of groundwater in an aquifer. The level at its faces is fixed.
//
//gokernel:kernel
func seep(it kernel.Item, next, head, conductivity []float32, nx, ny, nz int) {
	i := it.X()
	x, y, z := i%nx, i/nx%ny, i/(nx*ny)
	if x == 0 || x == nx-1 || y == 0 || y == ny-1 || z == 0 || z == nz-1 {
		next[i] = head[i]
		return
	}
	var flow, weight float32
	for _, step := range [...]int{-1, 1, -nx, nx, -nx * ny, nx * ny} {
		k := (conductivity[i] + conductivity[i+step]) / 2
		flow += k * head[i+step]
		weight += k
	}
	next[i] = flow / weight
}
