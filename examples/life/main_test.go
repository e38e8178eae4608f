package main

import (
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func serialStep(board []uint8, side int) []uint8 {
	neighbors := make([]uint8, len(board))
	for i, alive := range board {
		for _, d := range [][2]int{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}} {
			neighbors[(i/side+d[0]+side)%side*side+(i+d[1]+side)%side] += alive
		}
	}
	next := make([]uint8, len(board))
	for i, n := range neighbors {
		if n == 3 || n == 2 && board[i] == 1 {
			next[i] = 1
		}
	}
	return next
}

func TestPlay(t *testing.T) {
	const side, turns = 37, 9
	random := rand.New(rand.NewPCG(1, 2))
	want := make([]uint8, side*side)
	for i := range want {
		want[i] = uint8(random.IntN(2))
	}
	shown := 0
	exampletest.Must(t, play(t.Context(), exampletest.Queue(t), want, side, turns, func(got []uint8) error {
		want = serialStep(want, side)
		exampletest.Equal(t, got, want)
		shown++
		return nil
	}))
	if shown != turns {
		t.Errorf("saw %d boards, want %d", shown, turns)
	}
}
