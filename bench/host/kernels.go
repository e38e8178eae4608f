package main

import "github.com/gokernel/gokernel/kernel"

//gokernel:kernel
func empty(kernel.Item) {}

//gokernel:kernel
func saxpy(it kernel.Item, a float32, x, y []float32) {
	i := it.X()
	y[i] += a * x[i]
}

//gokernel:foreach
func scramble(x uint32) uint32 { return (x ^ x>>15) * 0x85ebca6b }

//gokernel:kernel
func mandelbrot(it kernel.Item, side int, steps []int32) {
	steps[it.Y()*side+it.X()] = escape(it.X(), it.Y(), side)
}

func escape(column, row, side int) (steps int32) {
	cx, cy := 3*float32(column)/float32(side)-2, 3*float32(row)/float32(side)-1.5
	for x, y := cx, cy; steps < 256 && x*x+y*y < 4; steps++ {
		x, y = x*x-y*y+cx, 2*x*y+cy
	}
	return steps
}

//gokernel:kernel
func total(_ kernel.Item, out *int32, window []int32) {
	for _, v := range window {
		*out += v
	}
}

//gokernel:kernel
func increment(it kernel.Item, s []int32) { s[it.X()]++ }

//gokernel:kernel
func incrementRows(it kernel.Item, rows [][]int32) { rows[it.X()][0]++ }

//gokernel:kernel
func firstDigits(it kernel.Item, out []int32, words []string) {
	out[it.X()] = int32(words[it.X()][0] - '0')
}

//gokernel:kernel
func seek(it kernel.Item, found []int32) {
	if scramble(uint32(it.X()^it.Y())) == uint32(it.Y()) {
		found[0] = 1
	}
}

//gokernel:foreach
func score(row, query []float32) (sum float32) {
	for i, v := range row {
		sum += v * query[i]
	}
	return sum
}

//gokernel:kernel
func scoreFlat(it kernel.Item, scores, rows, query []float32) {
	scores[it.X()] = score(rows[it.X()*len(query):][:len(query)], query)
}

//gokernel:foreach
func hash(s string) (h uint32) {
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 16777619
	}
	return h
}

type invoice struct {
	customer string
	cents    []int32
}

//gokernel:foreach
func bill(v *invoice) (sum int64) {
	for _, c := range v.cents {
		sum += int64(c)
	}
	return sum + int64(len(v.customer))
}

//gokernel:foreach
func editDistance(a, b string) int32 {
	row := make([]int32, len(b)+1)
	for j := range row {
		row[j] = int32(j)
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

//gokernel:foreach
func lookUp(word string, ids map[string]int32) int32 { return ids[word] }
