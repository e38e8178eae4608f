package corpus

import (
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"corpus/other"

	"github.com/gokernel/gokernel/runtime"
)

// asInGo compares a launch over src with f.
func asInGo[T any, U comparable](t *testing.T, q *runtime.Queue, src []T, f func(T) U, launch func(dst []U)) {
	t.Helper()
	got := make([]U, len(src))
	launch(got)
	wait(t, q)
	for i, x := range src {
		if want := f(x); got[i] != want {
			t.Fatalf("element %d, a %T: got %v, want %v", i, x, got[i], want)
		}
	}
}

func firstInts(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

func TestHostInterfaces(t *testing.T) {
	q, shared, five := open(t), &slab{2, 3}, 5
	solids := []solid{
		disc{2}, &disc{3}, shared, &slab{2, 3}, (*slab)(nil), dot{}, numbered(-7), caption("é"), behind{&five}, census{"area": 8, "": 0},
		census(nil), formula(negated), mural{[100]int{0: 99, 99: 4}}, framed{shared, 1}, &framed{disc{1}, 0},
		heap{shared, heap{dot{}, heap(nil), framed{heap{numbered(1000)}, 0}}},
	}
	asInGo(t, q, solids, func(f solid) int { return measureSolid(f, shared) }, func(dst []int) { launchMeasureSolid(q, dst, solids, shared) })
	for _, f := range []solid{nil, (*disc)(nil), formula(nil), heap{nil}} {
		launchMeasureSolid(q, make([]int, 1), []solid{f}, nil)
		_, want, _ := strings.Cut(try(func() { measureSolid(f, nil) }), " ")
		if got := outcome(q); want == "" || !strings.HasSuffix(got, want) {
			t.Errorf("for %#v: got %q, want %q", f, got, want)
		}
	}
}

func TestWritingThroughInterfaces(t *testing.T) {
	q, s, got := open(t), &slab{2, 3}, make([]int, 4)
	growers := []grower{s, disc{1}, &disc{2}, mural{[100]int{5: 9}}}
	launchGrowSolid(q, got, growers, 5)
	wait(t, q)
	if !slices.Equal(got, []int{7, 6, 7, 9}) || *s != (slab{7, 3}) || growers[1] != (disc{1}) {
		t.Errorf("got %v, %v and %v", got, *s, growers[1])
	}
}

type solidOfATest struct{}

func (solidOfATest) extent() int { return 7 }

// On a device, each of these is an error that leaves the results alone. Under Fallback they run as Go.
func TestUnknownCode(t *testing.T) {
	type disc struct{ solid }
	offset := 7
	solid := func(f solid) func(*runtime.Queue, []int) {
		return func(q *runtime.Queue, dst []int) { launchMeasureSolid(q, dst, []solid{dot{}, heap{f}}, nil) }
	}
	function := func(f func(int) int) func(*runtime.Queue, []int) {
		return func(q *runtime.Queue, dst []int) { launchApplyStages(q, dst, []int{1, 0}, []stage{{f, 1}}) }
	}
	for _, c := range []struct {
		launch func(*runtime.Queue, []int)
		words  []string
	}{
		{solid(solidOfATest{}), []string{"measureSolid", "corpus.solidOfATest", "with="}},
		{solid(disc{numbered(7)}), []string{"corpus.disc", "with="}},
		{solid(onDisk{"no such variable"}), []string{"corpus.onDisk", "os.Getenv"}},
		{solid(formula(func(int) int { return offset })), []string{"TestUnknownCode.func", "closure"}},
		{function(func(x int) int { return x + offset }), []string{"stages[].apply", "closure"}},
		{function(fromEnvironment), []string{"corpus.fromEnvironment", "os.Getenv"}},
		{function(scaled), []string{"corpus.scaled", "with="}},
	} {
		q, got := open(t), []int{-5, -5}
		c.launch(q, got)
		err := q.Wait(t.Context())
		if q.Device().Kind() == runtime.Go {
			if err != nil || got[1] == -5 {
				t.Errorf("%s: got %v and %v", c.words[0], got, err)
			}
			continue
		}
		if err == nil || slices.ContainsFunc(c.words, func(w string) bool { return !strings.Contains(err.Error(), w) }) || got[0] != -5 {
			t.Errorf("got %v and %v; want an error with %q", got, err, c.words)
		}
		q = open(t, runtime.Fallback(nil))
		c.launch(q, got)
		if wait(t, q); got[1] == -5 {
			t.Errorf("%s: the launch did not fall back", c.words[0])
		}
	}
}

func TestHostImages(t *testing.T) {
	q, r := open(t), image.Rect(0, 0, 6, 4)
	rgba, gray, cmyk, indexed := image.NewNRGBA(r), image.NewGray16(r), image.NewCMYK(r), image.NewPaletted(r, palette.Plan9)
	video := image.NewNYCbCrA(r, image.YCbCrSubsampleRatio420)
	for _, pix := range [][]byte{rgba.Pix, gray.Pix, cmyk.Pix, indexed.Pix, video.Y, video.Cr, video.A} {
		copy(pix, randomInts[uint8](len(pix)))
	}
	var points []image.Point
	for i := range 7 * 4 {
		points = append(points, image.Pt(i%7, i/7))
	}
	for _, picture := range []image.Image{
		rgba, gray, cmyk, indexed, video, &video.YCbCr, rgba.SubImage(image.Rect(1, 1, 3, 3)), image.NewUniform(color.Gray{9}),
	} {
		asInGo(t, q, points, func(p image.Point) uint64 { return pixelOf(p, picture) }, func(dst []uint64) { launchPixelOf(q, dst, points, picture) })
	}
}

func TestDecodedJSON(t *testing.T) {
	var values []any
	if err := json.Unmarshal([]byte(`[null, true, false, 9.5, "four", [], [1, "a"], {}, {"k": [{"k": 1}, 30]}, {"k": {"k": null}}]`), &values); err != nil {
		t.Fatal(err)
	}
	q := open(t)
	values = append(values, [2]int{1, 2}, int8(4), int8(5), uint16(1), &other.Unsung{Level: 11}, other.Hidden(12))
	asInGo(t, q, values, func(x any) int { return inspectAny(x, "k", other.Halve) }, func(dst []int) { launchInspectAny(q, dst, values, "k", other.Halve) })
}

func TestHostFunctions(t *testing.T) {
	q, src := open(t), firstInts(9)
	stages := []stage{{tripled, 2}, {nil, 1}, {tripledPlusOne, 1}, {negated, 3}}
	asInGo(t, q, src, func(x int) int { return applyStages(x, stages) }, func(dst []int) { launchApplyStages(q, dst, src, stages) })
}

func TestHostErrors(t *testing.T) {
	q := open(t)
	errs := []error{nil, errSpent, io.EOF, errors.New("spent"), &lateError{errSpent}, &lateError{}, io.ErrShortWrite}
	asInGo(t, q, errs, classifyError, func(dst []int) { launchClassifyError(q, dst, errs) })
}

func newLedger(n int) (*ledger, []string) {
	l := &ledger{byName: map[string][]int{}, byBerth: map[berth]*slab{}, byAny: map[any]int{nil: 1, math.NaN(): 2}, bySlab: map[*slab]int8{nil: 3}}
	l.nested, l.slabs = []map[uint8]map[complex128]struct{}{nil, {1: nil, 200: {3 + 1i: {}, 4: {}}}}, []*slab{nil}
	names := []string{""}
	for i := range n {
		name, s := strconv.Itoa(i*i), &slab{i, i + 1}
		if names, l.slabs = append(names, name), append(l.slabs, s); i%5 == 0 {
			continue
		}
		l.byName[name], l.bySlab[s] = make([]int, i%4), int8(i)
		l.byBerth[berth{deck: name, at: [2]float32{float32(-(i / 2 % 2)), 1}, open: i%3 > 0}] = s
		l.byAny[[]any{i, name, disc{int8(i)}, s}[i%4]] = i
	}
	return l, names
}

func TestHostMaps(t *testing.T) {
	q := open(t)
	l, names := newLedger(scaled(300))
	child, _ := newLedger(8)
	l.children = map[int]*ledger{1: child, 7: l}
	src := firstInts(3 * len(names))
	for range 2 {
		asInGo(t, q, src, func(i int) uint64 { return consultLedger(i, names, l) }, func(dst []uint64) { launchConsultLedger(q, dst, src, names, l) })
		l.byName[""], l.byAny = []int{1}, nil
	}

	rows, found := map[int][]int{1: {10, 20}, 2: nil, 3: {30}}, make([]bool, 4)
	launchStampRows(q, found, firstInts(4), rows)
	wait(t, q)
	if !slices.Equal(found, []bool{false, true, false, true}) || !slices.Equal(rows[1], []int{11, 21}) || rows[3][0] != 33 {
		t.Errorf("got %v and %v", found, rows)
	}
}

// Each launch sees what the variables held when it was made.
func TestCodeAndMapsInVariables(t *testing.T) {
	q, src := open(t), firstInts(2)
	var got, want [3][2]int
	for i, f := range []func(int) int{tripled, negated, tripledPlusOne} {
		useStep(f)
		currentSolids = []solid{disc{int8(i + 1)}, dot{}}
		currentRates["a"], currentRates[strconv.Itoa(i)] = 100*i, 0
		want[i] = [2]int{readCurrent(0), readCurrent(1)}
		launchReadCurrent(q, got[i][:], src)
	}
	currentSolids[0] = nil
	clear(currentRates)
	if wait(t, q); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTimeZones(t *testing.T) {
	q := open(t)
	lisbon, err := time.LoadLocation("Europe/Lisbon")
	if err != nil {
		t.Fatal(err)
	}
	zones := []*time.Location{time.UTC, time.Local, time.FixedZone("east", 5*3600+1800), lisbon}
	times := []time.Time{{}, time.Now()}
	for i := range scaled(200) {
		times = append(times, time.Unix(int64(i-50)*40_000_003, 0).In(zones[i%len(zones)]))
	}
	for _, zone := range zones {
		asInGo(t, q, times, func(at time.Time) uint64 { return readClock(at, zone) }, func(dst []uint64) { launchReadClock(q, dst, times, zone) })
	}
}

func TestKeptMapsAndInterfaces(t *testing.T) {
	q, rows := open(t), map[int][]int{}
	for i := range scaled(2000) {
		rows[i] = []int{i, 10}
	}
	held := []map[int][]int{rows}
	defer runtime.Keep(q, held).Close()
	wait(t, q)
	before := q.Stats().BytesUp
	for range 2 {
		launchStampRows(q, make([]bool, 3), []int{-1, 2, 3}, rows)
		wait(t, q)
	}
	if sent := q.Stats().BytesUp - before; rows[3][1] != 10 || sent > 1000 {
		t.Errorf("the host has %v before Get, and %d bytes have gone up since Keep", rows[3], sent)
	}
	runtime.Get(q, held)
	wait(t, q)
	rows[-1] = []int{5}
	runtime.Put(q, held)
	launchStampRows(q, make([]bool, 1), []int{-1}, rows)
	runtime.Get(q, held)
	if wait(t, q); !slices.Equal(rows[3], []int{9, 16}) || rows[-1][0] != 4 {
		t.Errorf("got %v and %v", rows[3], rows[-1])
	}

	// A map and an interface that are not kept lead to memory that is.
	s, row := &slab{2, 3}, []int{1}
	solids := []solid{s, census{"area": 4}, formula(tripled), disc{2}, caption("a"), behind{&s.w}}
	defer runtime.Keep(q, solids).Close()
	defer runtime.Keep(q, row).Close()
	got, want := make([]int, len(solids)), []int{-2, 5, 21, 12, 98, 12}
	launchGrowSolid(q, make([]int, 1), []grower{s}, 10)
	launchMeasureSolid(q, got, solids, s)
	launchStampRows(q, make([]bool, 1), []int{7}, map[int][]int{7: row})
	if wait(t, q); !slices.Equal(got, want) || s.w != 2 || row[0] != 1 {
		t.Errorf("got %v, want %v; before Get, the host has %v and %v", got, want, *s, row)
	}
	runtime.Get(q, solids)
	runtime.Get(q, row)
	if wait(t, q); s.w != 12 || row[0] != 8 {
		t.Errorf("got %v and %v", *s, row)
	}
}

// So many links make a launch pack its memory.
func TestManyInterfaces(t *testing.T) {
	q := open(t)
	var values []any
	for i := range 1500 {
		values = append(values, []any{float64(i), map[string]any{"k": strconv.Itoa(i)}, nil}[i%3])
	}
	values = append(values, other.Hidden(3))
	asInGo(t, q, values, func(x any) int { return inspectAny(x, "k", negated) }, func(dst []int) { launchInspectAny(q, dst, values, "k", negated) })
	values = append(values, uint32(1))
	launchInspectAny(q, make([]int, len(values)), values, "k", negated)
	if got := outcome(q); q.Device().Kind() != runtime.Go && !strings.Contains(got, "with=uint32") {
		t.Errorf("got %q", got)
	}
}
