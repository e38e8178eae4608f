package corpus

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestMain(m *testing.M) {
	// PoCL would otherwise compile a kernel again for each shape of group.
	os.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0")
	log.SetOutput(io.Discard) // a device does not log what log.Panic is given
	m.Run()
}

func open(t testing.TB, options ...runtime.Option) *runtime.Queue {
	t.Helper()
	q, err := runtime.Open(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := q.Close(); err != nil {
			t.Error(err)
		}
	})
	return q
}

// variantsOf reads the names of a kernel's variants from the generated file.
func variantsOf(t testing.TB, kernel string) (names []string) {
	t.Helper()
	generated, err := sources.ReadFile("gokernel_gen.cl")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile(`\bkernel void k_`+kernel+`_([a-z]+)\(`).FindAllStringSubmatch(string(generated), -1) {
		names = append(names, m[1])
	}
	if len(names) == 0 {
		t.Fatalf("the generated file has no kernel %s", kernel)
	}
	return names
}

func wait(t testing.TB, q *runtime.Queue) {
	t.Helper()
	if err := q.Wait(context.Background()); err != nil {
		t.Fatal(err)
	}
}

// scaled gives a simulator, which runs with -short, a fraction of the work.
func scaled(n int) int {
	if testing.Short() {
		return n/20 + 1
	}
	return n
}

// try returns f's panic as "file:line: message", with the innermost line of this module, or else "".
func try(f func()) (fault string) {
	defer func() {
		p := recover()
		if p == nil {
			return
		}
		var pcs [64]uintptr
		frames := goruntime.CallersFrames(pcs[:goruntime.Callers(2, pcs[:])])
		frame, more := frames.Next()
		for more && !strings.HasPrefix(frame.Function, "corpus") {
			frame, more = frames.Next()
		}
		fault = fmt.Sprintf("%s:%d: %s", filepath.Base(frame.File), frame.Line, strings.TrimPrefix(fmt.Sprint(p), "runtime error: "))
	}()
	f()
	return ""
}

// outcome waits, and words the result as try does.
func outcome(q *runtime.Queue) string {
	err := q.Wait(context.Background())
	if f, ok := errors.AsType[*runtime.Fault](err); ok {
		return fmt.Sprintf("%s:%d: %s", filepath.Base(f.File), f.Line, f.Message)
	} else if err != nil {
		return err.Error()
	}
	return ""
}

// words pairs the edges of every integer and float type, and then random words of every size.
func words() (pairs [][2]uint64) {
	edges := []uint64{0, 1, 2, 3, 4, 5, 6, 9, 10, 11, 31, 32, 33, 63, 64, 0x102, 0x201, 0xff01, 0x7f800000, 0x7fc00000, 0x00800000}
	for _, width := range []int{7, 8, 15, 16, 31, 32, 63, 64} {
		edges = append(edges, 1<<width-1, 1<<width, -(1 << width))
	}
	for _, f := range []float64{math.Inf(1), math.Inf(-1), math.NaN(), 0.5, -1.5, 2.5, 1, 1 << 63, 1e308, 1e-40, -127.9} {
		edges = append(edges, math.Float64bits(f))
	}
	for _, a := range edges {
		for _, b := range edges {
			pairs = append(pairs, [2]uint64{a, b})
		}
	}
	r := rand.New(rand.NewPCG(4, 9))
	for range 500 {
		pairs = append(pairs, [2]uint64{r.Uint64() >> r.IntN(64), r.Uint64() >> r.IntN(64)}, [2]uint64{r.Uint64(), r.Uint64()},
			[2]uint64{math.Float64bits(r.NormFloat64() * 99), math.Float64bits(r.NormFloat64())})
	}
	r.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	return pairs[:scaled(len(pairs))]
}

type cases struct {
	inGo   func(name string, a, b uint64) uint64
	launch func(q *runtime.Queue, grid runtime.Grid, name string, a, b, out []uint64)
	panics bool // every case must, for some input
}

func TestIntegers(t *testing.T) { cases{inGo: integerCase, launch: launchIntegers}.run(t) }
func TestFloats(t *testing.T)   { cases{inGo: floatCase, launch: launchFloats}.run(t) }
func TestControl(t *testing.T)  { cases{inGo: controlCase, launch: launchControl}.run(t) }
func TestMemory(t *testing.T)   { cases{inGo: memoryCase, launch: launchMemory}.run(t) }
func TestLibrary(t *testing.T)  { cases{inGo: libraryCase, launch: launchLibrary}.run(t) }
func TestFaults(t *testing.T)   { cases{inGo: faultCase, launch: launchFaults, panics: true}.run(t) }
func TestFound(t *testing.T)    { cases{inGo: foundCase, launch: launchFound}.run(t) }

func (c cases) run(t *testing.T) {
	q := open(t)
	for _, name := range c.names(t) {
		t.Run(name, func(t *testing.T) { c.compare(t, q, name) })
	}
}

//go:embed *.*
var sources embed.FS

// names reads the labels of the switch in c.inGo, so that no case can be left out.
func (c cases) names(t *testing.T) (names []string) {
	f := goruntime.FuncForPC(reflect.ValueOf(c.inGo).Pointer())
	file, _ := f.FileLine(f.Entry())
	source, err := sources.ReadFile(filepath.Base(file))
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(source), "func "+strings.TrimPrefix(f.Name(), "corpus.")+"(")
	body, _, _ = strings.Cut(body, "\n}")
	for _, label := range regexp.MustCompile(`\n\tcase "(\w+)":`).FindAllStringSubmatch(body, -1) {
		names = append(names, label[1])
	}
	if len(names) == 0 || len(names) != strings.Count(body, "\n\tcase ") {
		t.Fatalf("each case of %s needs one word as its label", f.Name())
	}
	return names
}

// compare launches the inputs that Go accepts together, and a few for each form of panic one by one.
func (c cases) compare(t *testing.T, q *runtime.Queue, name string) {
	var a, b, want []uint64
	forms := map[string]int{}
	for _, in := range words() {
		var v uint64
		fault := try(func() { v = c.inGo(name, in[0], in[1]) })
		if fault == "" {
			a, b, want = append(a, in[0]), append(b, in[1]), append(want, v)
			continue
		}
		line, message, _ := strings.Cut(fault, " ")
		form := line + strings.Join(strings.FieldsFunc(message, func(r rune) bool { return r >= '0' && r <= '9' }), "N")
		if forms[form]++; forms[form] > scaled(8) {
			continue
		}
		c.launch(q, runtime.Range(1), name, in[:1], in[1:], make([]uint64, 1))
		if got := outcome(q); got != fault {
			t.Fatalf("for %#x:\n got %q\nwant %q", in, got, fault)
		}
	}
	if !testing.Short() && (len(want) == 0 || c.panics && len(forms) == 0) {
		t.Errorf("the case tries too little: %d results and %d forms of panic", len(want), len(forms))
	}
	got := make([]uint64, len(want))
	c.launch(q, runtime.Range(len(got)), name, a, b, got)
	wait(t, q)
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("for %#x, %#x: got %#x, want %#x", a[i], b[i], got[i], want[i])
		}
	}
}

func TestSHA256(t *testing.T) {
	q := open(t)
	var messages [][]byte
	for _, n := range []int{0, 1, 55, 56, 63, 64, 65, 119, 120, 300, scaled(70_000)} {
		messages = append(messages, []byte(strings.Repeat("abcdefg", n)[:n]))
	}
	sums := make([][sha256.Size]byte, len(messages))
	launchHashes(q, runtime.Range(len(sums)), messages, sums)
	wait(t, q)
	for i, m := range messages {
		if sums[i] != sha256.Sum256(m) {
			t.Errorf("wrong sum of %d bytes", len(m))
		}
	}
}
