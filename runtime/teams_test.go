package runtime_test

import (
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// These kernels add to what is there, so an item that runs twice shows.

//gokernel:kernel
func addProduct(it kernel.Item, c, a, b []int32, inner int) {
	var sum int32
	for k := range inner {
		sum += a[it.Y()*inner+k] * b[k*it.Size().X+it.X()]
	}
	c[it.Y()*it.Size().X+it.X()] += sum
}

//gokernel:kernel
func addRowSums(it kernel.Item, sums, rows []int32, width int) {
	var sum int32
	for _, v := range rows[it.X()*width:][:width] {
		sum += v
	}
	sums[it.X()] += sum
}

//gokernel:kernel
func addPlaces(it kernel.Item, total *int64) { atomic.AddInt64(total, int64(1+it.X()+it.Y())) }

// openPreferring returns a queue that prefers a variant, and what variant it last ran.
func openPreferring(t *testing.T, variant string) (q *runtime.Queue, ran *string) {
	t.Helper()
	t.Setenv("GOKERNEL_VARIANT", variant)
	ran = new(string)
	return rig.Open(t, rig.Devices(t)[0], runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent {
			*ran = e.Variant
		}
	})), ran
}

// A piece is whole teams, and no range here is a multiple of a tile.
func TestPiecesOfTeamsRunEachItemOnce(t *testing.T) {
	scale := 1
	if rig.Devices(t)[0].Kind() != runtime.CPU {
		scale = 128
	}
	units := rig.Devices(t)[0].Info().ComputeUnits
	rowSums := func(rows, width int) func(*testing.T, *runtime.Queue) {
		return func(t *testing.T, q *runtime.Queue) {
			t.Helper()
			sums := make([]int32, rows)
			launchAddRowSums(q, runtime.Range(rows), sums, rig.Fill(rows*width, func(i int) int32 { return int32(i / width) }), width)
			rig.Wait(t, q)
			rig.Equal(t, sums, rig.Fill(rows, func(i int) int32 { return int32(i * width) }))
		}
	}
	for name, test := range map[string]func(*testing.T, *runtime.Queue){
		"split long rows": rowSums(7*units*min(scale, 8), 4099),
		"split":           rowSums(7*units*scale+1, 259),
		"staged":          rowSums(701*units*min(scale, 16)+1, 35),
		"tiled": func(t *testing.T, q *runtime.Queue) {
			t.Helper()
			const inner = 19
			width, height := 3*128*min(scale, 4)+5, 3*128*units+7
			a := rig.Fill(height*inner, func(i int) int32 { return int32(i / inner) })
			b := rig.Fill(inner*width, func(i int) int32 { return int32(i % width) })
			c := make([]int32, width*height)
			launchAddProduct(q, runtime.Range(width, height), c, a, b, inner)
			rig.Wait(t, q)
			rig.Equal(t, c, rig.Fill(len(c), func(i int) int32 { return int32(i / width * (i % width) * inner) }))
		},
		"combined": func(t *testing.T, q *runtime.Queue) {
			t.Helper()
			width, height := 4099, 9001*units
			total := make([]int64, 1)
			launchAddPlaces(q, runtime.Range(width, height), &total[0])
			rig.Wait(t, q)
			rig.Equal(t, total, []int64{int64(width) * int64(height) * int64(width+height) / 2})
		},
	} {
		t.Run(name, func(t *testing.T) {
			variant := strings.Fields(name)[0]
			q, ran := openPreferring(t, variant)
			commands := countCommands(t)
			if test(t, q); *ran != variant || commands.Load() < 2 {
				t.Errorf("the %s variant ran, in %d commands", *ran, commands.Load())
			}
		})
	}
}

func TestDeadlineStopsTeams(t *testing.T) {
	q, _ := openPreferring(t, "combined")
	soon(t, func() {
		launchAddPlaces(q, runtime.Range(1<<20, 1<<29), new(int64))
		wantDeadline(t, q, 200*time.Millisecond)
		wantWorking(t, q)
	})
}

// Such a range has more threads in its teams than an int can count.
func TestHugeRangeOfTeamsFaults(t *testing.T) {
	for _, variant := range []string{"spread", "split"} {
		q, _ := openPreferring(t, variant)
		soon(t, func() {
			launchAddRowSums(q, runtime.Range(math.MaxInt), nil, nil, 0)
			rig.WantError(t, q.Wait(t.Context()), "index out of range")
		})
	}
}
