package gen1_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/gen1"
)

// The descriptions here are written by hand. They pin what the format means, whatever the translator now emits:
// users' checked-in files depend on that.

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

func openCL(t *testing.T) *runtime.Queue {
	t.Helper()
	return rig.Open(t, rig.Devices(t)[0])
}

// text returns a file with one kernel, under the reference "k@1", whose variants have the code of their index.
func text(t *testing.T, k *format.Kernel, code ...string) string {
	t.Helper()
	var w format.Writer
	var sections []format.Section
	for i, c := range code {
		sections = append(sections, format.Section{Name: k.Variants[i].Entry, Code: c})
	}
	if err := w.Add("k", k, sections); err != nil {
		t.Fatal(err)
	}
	return w.Text("// A test.\n", "1")
}

type markArgs struct {
	dst, src []int32
	p        *int32
}

// mark stores, in the first element of dst, the number of the variant that ran.
func mark(t *testing.T, change func(k *format.Kernel, fast *format.Variant)) *gen1.Kernel[markArgs] {
	t.Helper()
	params := []format.Param{{Kind: format.Buffer, Index: 1}, {Kind: format.Offset, Index: 1, Size: 8}}
	k := &format.Kernel{
		Name: "mark",
		Nodes: []format.Node{
			{Direct: true, Copied: true, Links: []format.Link{{Path: []int{0}, Node: 1}, {Path: []int{1}, Node: 2}, {Path: []int{2}, Node: 3}}},
			{Name: "dst", Size: 4, Direct: true, Written: true},
			{Name: "src", Size: 4, Direct: true, Read: true},
			{Name: "p", Size: 4, Direct: true, Read: true},
		},
		Inputs: []format.Input{{Kind: format.Length, Node: 1}, {Kind: format.Scalar, Node: 3, Size: 4, Signed: true}},
		Variants: []format.Variant{
			{Name: "fast", Entry: "fast", Params: params},
			{Name: "general", Entry: "general", Params: params},
		},
	}
	change(k, &k.Variants[0])
	file := gen1.NewFile(text(t, k,
		"kernel void fast(global char *b, long at) { *(global int *)(b + at) = 1; }",
		"kernel void general(global char *b, long at) { *(global int *)(b + at) = 2; }"))
	return gen1.NewKernel(file, "k@1", func(args *markArgs, s *gen1.Span) {
		for range s.Items {
			args.dst[0] = 3
		}
	})
}

const fast, general, onGo = 1, 2, 3

func wantVariant(t *testing.T, q *runtime.Queue, k *gen1.Kernel[markArgs], args markArgs, want int32) {
	t.Helper()
	k.Launch(q, runtime.Range(1), args)
	rig.Wait(t, q)
	if args.dst[0] != want {
		t.Errorf("variant %d ran, want %d", args.dst[0], want)
	}
}

func TestGuardChoosesTheVariant(t *testing.T) {
	q := openCL(t)
	k := mark(t, func(_ *format.Kernel, v *format.Variant) {
		v.Guard = guard.Program{{guard.Input, 0, 0}, {guard.Const, 2, 3}, {guard.Require, 0, 1}}
	})
	for n, want := range []int32{1: general, 2: fast, 3: fast, 4: general} {
		if n > 0 {
			wantVariant(t, q, k, markArgs{dst: make([]int32, n)}, want)
		}
	}
	if s := q.Stats(); s.Launches != 4 || s.Fast != 2 || s.Fused != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestDisjointMeansNoSharedByte(t *testing.T) {
	q, s := openCL(t), make([]int32, 4)
	k := mark(t, func(_ *format.Kernel, v *format.Variant) { v.Disjoint = true })
	wantVariant(t, q, k, markArgs{dst: s[:2], src: s[2:], p: &s[3]}, fast)
	wantVariant(t, q, k, markArgs{dst: s[:3], src: s[2:]}, general)
	wantVariant(t, q, k, markArgs{dst: s[:2], p: &s[1]}, general)
}

func TestGuardReadsOnlyCurrentMemory(t *testing.T) {
	q, dst, p := openCL(t), make([]int32, 1), []int32{-5}
	k := mark(t, func(_ *format.Kernel, v *format.Variant) {
		v.Current, v.Guard = []int{3}, guard.Program{{guard.Input, 1, 0}, {guard.Const, -5, 0}, {guard.Require, 0, 1}}
	})
	wantVariant(t, q, k, markArgs{dst: dst, p: &p[0]}, fast)
	wantVariant(t, q, k, markArgs{dst: dst}, fast) // under nil it is 0

	b := runtime.Keep(q, p)
	wantVariant(t, q, k, markArgs{dst: dst, p: &p[0]}, general)
	if err := b.Close(); err != nil {
		t.Fatal(err)
	}

	k.Launch(q, runtime.Range(1), markArgs{dst: p})
	wantVariant(t, q, k, markArgs{dst: dst, p: &p[0]}, general)
	p[0] = -5
	wantVariant(t, q, k, markArgs{dst: p, p: &p[0]}, general)
}

func TestVariantMustPayUnlessPreferred(t *testing.T) {
	other := map[bool]string{true: "gpu", false: "cpu"}[openCL(t).Device().Kind() == runtime.CPU]
	for _, change := range []func(*format.Kernel, *format.Variant){
		func(_ *format.Kernel, v *format.Variant) { v.Only = other },
		func(_ *format.Kernel, v *format.Variant) { v.Threads = 2 },
	} {
		k, args := mark(t, change), markArgs{dst: make([]int32, 1)}
		t.Setenv("GOKERNEL_VARIANT", "")
		wantVariant(t, openCL(t), k, args, general)
		t.Setenv("GOKERNEL_VARIANT", "fast")
		wantVariant(t, openCL(t), k, args, fast)
	}
	t.Setenv("GOKERNEL_VARIANT", "general")
	wantVariant(t, openCL(t), mark(t, func(*format.Kernel, *format.Variant) {}), markArgs{dst: make([]int32, 1)}, general)
}

func TestFilledElementsAreNotUploaded(t *testing.T) {
	q, s := openCL(t), []int32{7, 8, 9}
	k := mark(t, func(_ *format.Kernel, v *format.Variant) {
		v.Guard, v.Fills = guard.Program{{guard.Const, 1, 1}}, []format.Fill{{Node: 1}}
	})
	wantVariant(t, q, k, markArgs{dst: s}, fast)
	rig.Equal(t, s, []int32{fast, 8, 9})
	if up := q.Stats().BytesUp; up != 8 {
		t.Errorf("%d bytes went up, want 8", up)
	}
	wantVariant(t, q, k, markArgs{dst: s, src: s}, fast)
	if up := q.Stats().BytesUp; up != 8+12 {
		t.Errorf("with an alias that is read, %d bytes went up, want 12", up-8)
	}
}

func TestUnmetNeedNamesTheWayOut(t *testing.T) {
	q, args := openCL(t), markArgs{dst: make([]int32, 1)}
	k := mark(t, func(k *format.Kernel, _ *format.Variant) { k.Needs = []format.Need{"telepathy"} })
	k.Launch(q, runtime.Range(1), args)
	rig.WantError(t, q.Wait(t.Context()), "kernel mark", "needs telepathy", q.Device().Name(), "runtime.Fallback")
	rig.Equal(t, args.dst, []int32{0})
}

func TestFallbackLendsKeptMemory(t *testing.T) {
	var told []string
	q := rig.Open(t, rig.Devices(t)[0], runtime.Fallback(func(_, to *runtime.Device, why error) {
		told = append(told, to.Name()+": "+why.Error())
	}))
	here := mark(t, func(*format.Kernel, *format.Variant) {})
	elsewhere := mark(t, func(k *format.Kernel, _ *format.Variant) { k.Needs = []format.Need{"telepathy"} })
	b, plain := runtime.Make[int32](q, 4), make([]int32, 3)
	for _, s := range [][]int32{b.Slice(), plain} {
		here.Launch(q, runtime.Range(1), markArgs{dst: s})
		elsewhere.Launch(q, runtime.Range(1), markArgs{dst: s[1:]})
		here.Launch(q, runtime.Range(1), markArgs{dst: s[2:]})
	}
	rig.Wait(t, q)
	rig.Equal(t, b.Slice(), []int32{0, 0, 0, 0})
	runtime.Get(q, b.Slice())
	if err := runtime.Release(q, b); err != nil {
		t.Fatal(err)
	}
	rig.Equal(t, b.Slice(), []int32{fast, onGo, fast, 0})
	rig.Equal(t, plain, []int32{fast, onGo, fast})
	if len(told) != 1 || !strings.HasPrefix(told[0], "Go: kernel mark: it needs telepathy") {
		t.Errorf("told %q", told)
	}
}

func TestBadFilesAreErrors(t *testing.T) {
	q := openCL(t)
	run := func(*markArgs, *gen1.Span) {}
	gen1.NewKernel(gen1.NewFile("\n//gokernel:format 999\n"), "k", run).Launch(q, runtime.Range(1), markArgs{})
	rig.WantError(t, q.Wait(t.Context()), "a newer gokernel", "go get")
	gen1.NewKernel(gen1.NewFile("\n//gokernel:format 1\n"), "k", run).Launch(q, runtime.Range(1), markArgs{})
	rig.WantError(t, q.Wait(t.Context()), "damaged", "go generate")
	for _, damage := range []func(*format.Kernel, *format.Variant){
		func(k *format.Kernel, _ *format.Variant) { k.Nodes[1].Size = 8 },
		func(k *format.Kernel, _ *format.Variant) { k.Nodes[0].Links[0].Path = []int{9} },
	} {
		mark(t, damage).Launch(q, runtime.Range(1), markArgs{dst: make([]int32, 1)})
		rig.WantError(t, q.Wait(t.Context()), "go generate")
	}
}

func bare(t *testing.T, k *format.Kernel, code string) *gen1.Kernel[struct{}] {
	t.Helper()
	k.Name, k.Nodes = "bare", []format.Node{{Direct: true, Copied: true}}
	k.Variants[0].Name, k.Variants[0].Entry = "general", "bare"
	return gen1.NewKernel(gen1.NewFile(text(t, k, code)), "k@1", func(*struct{}, *gen1.Span) {})
}

func TestFailedBuildKeepsItsLog(t *testing.T) {
	q := openCL(t)
	bare(t, &format.Kernel{Variants: make([]format.Variant, 1)}, "kernel void bare() { nonsense; }").Launch(q, runtime.Range(1), struct{}{})
	rig.WantError(t, q.Wait(t.Context()), "kernel bare", "clBuildProgram", "nonsense")
}

func TestFaultRecord(t *testing.T) {
	q := openCL(t)
	parts := []format.Part{
		{Text: "i=", Kind: format.Int}, {Text: " u=", Kind: format.Uint}, {Text: " ", Kind: format.String},
		{Text: " ", Kind: format.Bool}, {Text: " ", Kind: format.Complex64}, {Text: " ", Kind: format.Float}, {Text: "."},
	}
	k := bare(t, &format.Kernel{
		Sites:    []format.Site{{}, {File: "sub/a.go", Line: 12, Parts: []format.Part{{Text: "wrong"}}, Negative: parts}},
		Table:    []byte("größe\x00"),
		Variants: []format.Variant{{Params: []format.Param{{Kind: format.Faults}, {Kind: format.Launch, Size: 4}, {Kind: format.Table}}}},
	}, `kernel void bare(global ulong *r, uint launch, global const ulong *table) {
		ulong words[] = {2, launch, 4, 5, 6, -1, -1, 7, table[0], 1, as_uint(0.1f), as_uint(-2.0f), 0x4197d78400000000};
		for (int i = 0; i < 13; i++) r[i] = words[i];
	}`)
	mark(t, func(*format.Kernel, *format.Variant) {}).Launch(q, runtime.Range(1), markArgs{dst: make([]int32, 1)})
	k.Launch(q, runtime.Range(1), struct{}{})
	f, ok := errors.AsType[*runtime.Fault](q.Wait(t.Context()))
	if !ok || f.Kernel != "bare" || !strings.HasSuffix(f.File, "gen1/sub/a.go") || f.Line != 12 || f.Item != (kernel.Dim{X: 4, Y: 5, Z: 6}) ||
		f.Message != "i=-1 u=18446744073709551615 größe true (0.1-2i) 1e+08." {
		t.Errorf("got %v", f)
	}
	rig.Wait(t, q)
}

func TestSplitLaunchCoversTheRange(t *testing.T) {
	type args struct{ seen []int32 }
	const rows = 1<<16 + 1<<15
	k := gen1.NewKernel(gen1.NewFile(text(t, &format.Kernel{
		Name:    "rows",
		Grouped: true,
		Nodes: []format.Node{
			{Direct: true, Copied: true, Links: []format.Link{{Path: []int{0}, Node: 1}}},
			{Name: "seen", Size: 4, Direct: true, Read: true, Written: true},
		},
		Variants: []format.Variant{{
			Name: "general", Entry: "rows", Dims: [3]bool{false, true, true},
			Params: []format.Param{{Kind: format.Buffer, Index: 1}, {Kind: format.Origin, Index: 1, Size: 8}},
		}},
	}, "kernel void rows(global int *seen, long y) { seen[2*(y + get_group_id(1)) + get_group_id(2)]++; }")), "k@1", func(*args, *gen1.Span) {})
	q, seen := openCL(t), make([]int32, 2*rows)
	k.Launch(q, runtime.Range(1, rows, 2).Group(1), args{seen})
	rig.Wait(t, q)
	if i := slices.IndexFunc(seen, func(n int32) bool { return n != 1 }); i >= 0 {
		t.Errorf("item %d ran %d times", i, seen[i])
	}
	k.Launch(q, runtime.Range(1, 1, rows).Group(1), args{seen})
	rig.WantError(t, q.Wait(t.Context()), "too large for one command")
}

var steps = []func(int) int{func(n int) int { return n + 1 }}

func TestChangedAssumptionFailsTheLaunch(t *testing.T) {
	devices := rig.Devices(t)
	q, ran := rig.Open(t, devices[len(devices)-1]), 0
	file := gen1.NewFile(text(t, &format.Kernel{Name: "step", Nodes: make([]format.Node, 1), Variants: make([]format.Variant, 1)}))
	k := gen1.NewKernel(file, "k@1", func(*struct{}, *gen1.Span) { ran = steps[0](ran) }, gen1.Assume("steps", &steps))
	k.Launch(q, runtime.Range(1), struct{}{})
	initial := steps[0]
	steps[0] = nil
	k.Launch(q, runtime.Range(1), struct{}{})
	rig.WantError(t, q.Wait(t.Context()), "kernel step", "initial value of steps")
	steps[0] = initial
	k.Launch(q, runtime.Range(1), struct{}{})
	if rig.Wait(t, q); ran != 2 {
		t.Errorf("%d launches ran, want 2", ran)
	}

	for _, change := range []func(map[string][]int){
		func(m map[string][]int) { m["a"][0]++ },
		func(m map[string][]int) { m["a"] = nil },
		func(m map[string][]int) { m["b"] = nil },
		func(m map[string][]int) { m["b"] = m["a"]; delete(m, "a") },
	} {
		index := struct{ rows map[string][]int }{map[string][]int{"a": {1}}}
		k := gen1.NewKernel(file, "k@1", func(*struct{}, *gen1.Span) {}, gen1.Assume("index", &index))
		k.Launch(q, runtime.Range(1), struct{}{})
		rig.Wait(t, q)
		change(index.rows)
		k.Launch(q, runtime.Range(1), struct{}{})
		rig.WantError(t, q.Wait(t.Context()), "initial value of index")
	}

	table := make([]int32, 4)
	reader := gen1.NewKernel(file, "k@1", func(*struct{}, *gen1.Span) {}, gen1.Assume("table", &table))
	kept := runtime.Keep(q, table)
	runtime.Get(q, table) // it may yet change the host's copy
	reader.Launch(q, runtime.Range(1), struct{}{})
	rig.WantError(t, errors.Join(q.Wait(t.Context()), kept.Close()), "initial value of table")
}

func TestBarrierAddedSinceGenerationDoesNotHang(t *testing.T) {
	devices := rig.Devices(t)
	q := rig.Open(t, devices[len(devices)-1])
	file := gen1.NewFile(text(t, &format.Kernel{Grouped: true, Nodes: make([]format.Node, 1), Variants: make([]format.Variant, 1)}))
	gen1.NewKernel(file, "k@1", func(_ *struct{}, s *gen1.Span) {
		for it := range s.Items {
			it.Barrier()
		}
	}).Launch(q, runtime.Range(4), struct{}{})
	rig.WantError(t, q.Wait(t.Context()), "format_test.go", "run go generate")
}
