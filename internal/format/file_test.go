package format

import (
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format/guard"
)

// sample sets every field, and has every kind and operation. Its steps are in the order that a reader gives them.
func sample() *Kernel {
	p := guard.Program{{guard.Input, 0, 0}, {guard.Const, math.MinInt64, 7}}
	for _, op := range operations1[2:25] {
		p = append(p, guard.Step{op, int64(len(p) - 1), 0})
	}
	p[2][1], p[2][2] = 0, 1
	last := len(p) - 1
	p = append(p, guard.Step{guard.Const, 0, math.MaxInt64}, guard.Step{guard.Require, int64(last), int64(last + 1)})
	return &Kernel{
		Name: "first", Module: "example.com/m", FastMath: true, Grouped: true, Barriers: true, Seeks: true, Rewrites: true, Calls: true,
		Deferred: []string{"fill.Barrier"}, Unset: []string{"urlstrictcolons"}, Linked: []string{"example.com/lib@v1.2.0"}, Hashes: []int{2, 5},
		Results: []Result{{7, Element{24, []int{0, 1, 2, 1}}}}, Constants: []Constant{{6, Element{8, []int{0, 1}}, []byte("abcdefgh")}},
		Originals: []Original{{Variable: 1}, {Variable: 2}, {From: 1, At: 8, Back: 4, Ref: 6, Offset: 2, Size: 3}},
		Needs:     []Need{Float64, Atomics64, ExactDivision}, Table: []byte{0, 1, 255},
		Software: []Use{{Need: Float64, File: "k.go", Lines: []int{3, 4}, Instead: "float32"}},
		Nodes: []Node{
			{Name: "arguments", Direct: true, Copied: true, Links: []Link{{Path: []int{0, Each}, Node: 1}, {Path: []int{1}, Node: 2}}},
			{Name: "s", Size: 4, Read: true, Written: true, Headers: true, NoAddress: true, NoCapacity: true, NoLoops: true, Compared: true},
			{Name: "s", Roomy: true, Stores: []Store{{[]int{1}}}}, {
				Name: "a, b#1", Shape: "0a1b2c3d", Links: []Link{{Path: []int{0}, Node: 1, Map: true, Holds: 1}},
				Choices: []Choice{{Name: "a.b", Path: []int{0}, Among: []int{0}}},
			},
		},
		Tags: []Tag{{Name: "*.T", Ref: 5, Shape: "4e5f6a7b"}, {Name: "a/b.f", Func: true, Why: "f calls os.Exit"}},
		Inputs: []Input{
			{Name: "s.n", Kind: Scalar, Node: 1, Offset: 8, Size: 4, Signed: true}, {Name: "len(s)", Kind: Length, Node: 1},
			{Name: "notnil(s)", Kind: NotNil, Node: 2}, {Name: "grid.x", Kind: GridSize}, {Name: "group.z", Kind: GroupSize, Dim: 2},
			{Name: "scale", Kind: Scale}, {Name: "parts", Kind: Parts}, {Name: "pass", Kind: Pass}, {Name: "cap(s)", Kind: Capacity, Node: 2},
			{Name: "maxprocs", Kind: MaxProcs}, {Name: "numcpu", Kind: NumCPU},
		},
		Sites: []Site{{
			File: "a b/k.go", Line: 3, Exhausts: HeapSpace, Negative: []Part{{Text: "{int}\n//gokernel:code"}},
			Parts: []Part{{"i=", Int, ""}, {"{", Uint, ""}, {"", Bool, ""}, {"", Float32, ""}, {"", Float, ""}, {"", Complex64, ""}, {"", Complex128, ""}, {"", String, ""}},
		}},
		Variants: []Variant{{
			Name: "fast", Entry: "first", Guard: p, Disjoint: true, Current: []int{0, 3, 2}, Only: "gpu", Threads: 256,
			Dims: [3]bool{true, false, true}, Per: [3]int{4, 1, 1}, Group: [3]int{32, 8, 1}, Local: 16, Private: 32,
			Hardware: []Use{{Need: Atomics64, File: "k.go", Lines: []int{5}, What: "an add", Instead: "32 bits", Checked: true}}, Quiet: true,
			Fills: []Fill{{Node: 1, Count: last}}, Worth: []int{last, 2},
			Teamwork: Teamwork{Team: 64, Tile: [3]int{8, 16, 1}, Teams: 8, Scale: [3]int{0, 3, 0}, Trips: []int{2}, Reach: 512, Least: 1, Passes: 2, Partials: 64},
			Params: []Param{
				{Value, 1, 8}, {Computed, last, 4}, {Origin, 0, 4}, {Buffer, 0, 0}, {Offset, 2, 8}, {Kind: Arena}, {Kind: Table},
				{Kind: Headers}, {HeadersOffset, 1, 8}, {LocalMemory, 0, 0}, {Kind: Faults}, {Launch, 0, 4}, {Kind: Prints},
				{Kind: Partials}, {Kind: Heap}, {StackBytes, 0, 8}, {HeapStart, 0, 8}, {HeapUnits, 0, 4},
				{ResultsStart, 0, 8}, {ResultUnits, 0, 4},
			},
		}},
	}
}

var sampleSources = Sources{[]Package{{
	Name: "p", Module: "example.com/m", Dir: "a/p", Tests: true, Absent: "T.Area min",
	Decls: []Decl{{Name: "table", File: "p.go", Sum: "0123", Head: true, Fixed: true, Writes: 1, Imports: []Import{{"bits", "math/bits"}}}},
}}}

func write(t testing.TB, kernels ...*Kernel) string {
	t.Helper()
	var w Writer
	for _, k := range kernels {
		code := []Section{{Name: "shared", Code: "SHARED\n"}, {Name: k.Name, Uses: []string{"shared"}, Code: strings.ToUpper(k.Name) + "\n"}}
		if err := w.Add(k.Name, k, code); err != nil {
			t.Fatal(err)
		}
		w.AddSources(k.Name, sampleSources)
	}
	return w.Text("// header\n", "1")
}

func read(text, reference string) (*Kernel, error) {
	f, err := Parse(text)
	if err != nil {
		return nil, err
	}
	key, err := f.Key(reference)
	if err != nil {
		return nil, err
	}
	k, err := f.Kernel(key)
	if err != nil {
		return nil, err
	}
	_, err = f.Source(k.Variants[0].Entry)
	return k, err
}

func load(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// The file may gain words for new fields. A word that is there has been written to users' files, and stays.
func TestWireNamesArePinned(t *testing.T) {
	pinned := load(t, "testdata/sample.cl")
	if got := write(t, sample()); got != pinned {
		t.Errorf("the sample is now written as\n%s", got)
	}
	for _, saved := range []string{pinned, "\uFEFF" + strings.ReplaceAll(pinned, "\n", "\r\n")} {
		if got, err := read(saved, "first@1"); err != nil || !reflect.DeepEqual(got, sample()) {
			t.Errorf("got %+v, %v\nwant %+v", got, err, sample())
		}
		f, err := Parse(saved)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := f.Sources("first"); err != nil || !reflect.DeepEqual(got, sampleSources) {
			t.Errorf("got the sources %+v, %v", got, err)
		}
	}
}

func TestSampleHasEveryFieldAndOperation(t *testing.T) {
	set := map[string]bool{}
	var visit func(reflect.Value)
	visit = func(v reflect.Value) {
		switch {
		case v.Kind() == reflect.Slice && v.Type() != messageType:
			for _, element := range v.Seq2() {
				visit(element)
			}
		case v.Kind() == reflect.Struct:
			names := map[string]bool{}
			for _, f := range fieldsOf(v.Type()) { // it panics at a field without a tag
				name := v.Type().Name() + "." + v.Type().FieldByIndex(f.index).Name
				if names[f.name] || (f.name == "") != f.leads() {
					t.Errorf("%s needs a wire name of its own", name)
				}
				names[f.name], set[name] = true, set[name] || !v.FieldByIndex(f.index).IsZero()
				visit(v.FieldByIndex(f.index))
			}
		}
	}
	k := sample()
	visit(reflect.ValueOf(*k))
	visit(reflect.ValueOf(sampleSources))
	for name, ok := range set {
		if !ok {
			t.Errorf("the sample does not set %s, so nothing pins its wire name", name)
		}
	}
	v := k.Variants[0]
	for op := range guard.Op(256) {
		if (guard.Program{{guard.Const}, {op}}).Valid(1) && !slices.ContainsFunc(v.Guard, func(s guard.Step) bool { return s[0] == op }) {
			t.Errorf("the sample lacks the guard's operation %d", op)
		}
	}
	if len(v.Params) != len(paramKinds) || len(k.Inputs) != len(InputKinds) || len(k.Sites[0].Parts) != len(partKinds) {
		t.Error("the sample lacks a kind")
	}
}

func TestFormat1IsPinned(t *testing.T) {
	want := sample()
	v := &want.Variants[0]
	want.Deferred, want.Unset, want.Linked, want.Hashes, v.Worth, v.Teamwork = nil, nil, nil, nil, nil, Teamwork{}
	want.Inputs, v.Params = want.Inputs[:5], v.Params[:slices.Index(v.Params, Param{Kind: Partials})]
	want.Calls, want.Sites[0].Exhausts = false, ""
	want.Software, v.Hardware, v.Quiet = nil, nil, false
	want.Tags, want.Nodes[3] = nil, Node{Name: want.Nodes[3].Name}
	want.Nodes[1].NoAddress, want.Nodes[1].NoCapacity, want.Nodes[1].NoLoops, want.Nodes[1].Compared = false, false, false, false
	want.Results, want.Constants, want.Originals, want.Rewrites, want.Nodes[2] = nil, nil, nil, false, Node{Name: "s"}
	for i := range want.Inputs {
		want.Inputs[i].Name = ""
	}
	text := load(t, "testdata/sample1.cl")
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		if got, err := read(saved, "first"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v\nwant %+v", got, err, want)
		}
	}
}

func TestSectionsAreStoredOnceAndBuiltApart(t *testing.T) {
	second := sample()
	second.Name = "second"
	text := write(t, sample(), second)
	if n := strings.Count(text, "SHARED"); n != 1 {
		t.Errorf("the shared section is stored %d times", n)
	}
	f, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	source, err := f.Source("second")
	if got := strings.Join(strings.Fields(source), " "); err != nil || got != "SHARED SECOND" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLongValuesAreWrapped(t *testing.T) {
	k := sample()
	k.Table = make([]byte, 10000)
	k.Sites[0].Parts = []Part{{Text: strings.Repeat("größe 日本 ", 500) + strings.Repeat(" ", 500)}}
	text := write(t, k)
	for line := range strings.Lines(text) {
		if len(line) > 200 || strings.HasSuffix(line, " \n") || strings.ToValidUTF8(line, "") != line {
			t.Fatalf("got the line %q", line)
		}
	}
	if got, err := read(text, "first@1"); err != nil || !reflect.DeepEqual(got, k) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// Variants share steps in a file, so a reader numbers them anew.
func TestGuardsKeepTheirMeaning(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	held := 0
	for range 200 {
		k := sample()
		k.Variants = nil
		for range 3 {
			p := guard.Program{{guard.Input, random.Int64N(5)}, {guard.Const, random.Int64N(3), random.Int64N(99)}, {guard.Input, 4}}
			for n := int64(len(p)); n < 12; n++ {
				p = append(p, guard.Step{operations1[2+random.IntN(24)], random.Int64N(n), random.Int64N(n)})
			}
			k.Variants = append(k.Variants, Variant{Entry: "first", Guard: p, Fills: []Fill{{Count: random.IntN(len(p))}}})
		}
		back, err := read(write(t, k), "first@1")
		if err != nil {
			t.Fatal(err)
		}
		values := []int64{random.Int64N(9), 1, 2, 30, random.Int64N(9)}
		run := func(v Variant) (count guard.Interval, holds bool) {
			results := make([]guard.Interval, len(v.Guard))
			if holds = v.Guard.Holds(values, results); holds && !results[v.Fills[0].Count].Empty() {
				count, held = results[v.Fills[0].Count], held+1
			}
			return count, holds
		}
		for i, v := range k.Variants {
			want, wantHolds := run(v)
			if got, holds := run(back.Variants[i]); got != want || holds != wantHolds {
				t.Fatalf("%v came back as %v", v.Guard, back.Variants[i].Guard)
			}
		}
	}
	if held < 100 {
		t.Errorf("only %d guards held", held)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	one, two := load(t, "testdata/sample1.cl"), write(t, sample())
	for _, c := range []struct{ text, reference, old, changed, want string }{
		{two, "first@1", "format 2", "format 3\n//gokernel:other", "format 3, and this runtime reads up to 2); upgrade"},
		{two, "first@1", "format 2", "format x", "names no format"},
		{two, "first@1", "//gokernel:end", "//gokernel:heap\n//gokernel:end", `section "heap"); upgrade`},
		{two, "first@1", "//gokernel:end", "", "its end is missing"},
		{two, "first@1", "generation 1", "generation 1\n=======\n//gokernel:generation 2", "a second generation"},
		{two, "first@1", "kernel first", "kernel other", "no kernel first"},
		{two, "first@1", "code shared", "code other", "no section shared"},
		{two, "first@1", " disjoint", "", "checksum"},
		{two, "first@1", "//\tsite", "<<<<<<< HEAD\n//\tsite", `"<<<<<<< HEAD" is not a record`},
		{two, "first@2", "", "", "different generations"},
		{two, "first", "", "", "different generations"},
		{one, "first@1", "", "", "different generations"},
		{one, "first", "[2,0,1]", "[2,0,2]", "guard of first"},
		{one, "first", "[2,0,1]", "[26,0,1]", "guard of first"},
		{one, "first", `"Steady":[0`, `"Steady":[-1`, "node -1 of kernel first is out of range"},
		{one, "first", `"Node":2`, `"Node":9`, "node 9 of kernel first is out of range"},
		{one, "first", `"Nodes":[`, `"Nodes":`, "damaged"},
	} {
		if _, err := read(strings.Replace(c.text, c.old, c.changed, 1), c.reference); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q for %q: got %v, want %q", c.reference, c.changed, c.old, err, c.want)
		}
	}
}

// edited changes the sample's description as another tool would, with the right checksum.
func edited(t *testing.T, edit func(string) string) (*Kernel, error) {
	t.Helper()
	_, lines, err := unwrap(writeKernel(sample()))
	if err != nil {
		t.Fatal(err)
	}
	lines = strings.Split(edit(strings.Join(lines, "\n")), "\n")
	f := &File{version: Version, kernels: map[string]string{"k": checksum(lines) + strings.Join(lines, "\n//")}}
	return f.Kernel("k")
}

func TestAdditionsAreSkippedOrRefused(t *testing.T) {
	for _, c := range []struct{ old, changed, refused string }{
		{" disjoint", ` disjoint ?hint="a b" ?flag`, ""},
		{"\tsite", "\t?schedule tiled\n\t\ttile 8\n\tsite", ""},
		{"[0,max]", "[0,max] ?line=3", ""},
		{" disjoint", " disjoint heap=8", "heap"},
		{" disjoint", " disjoint stack", "stack"},
		{"[0,max]", "[0,max] unless=3", "unless"},
		{"\tsite", "\ttype image\n\tsite", "type"},
		{"param arena", "param texture of=s", "texture"},
		{"kind=grid", "kind=cores", "cores"},
		{"{bool}", "{time}", "time"},
		{"= xor", "= gcd", "gcd"},
	} {
		k, err := edited(t, func(text string) string { return strings.Replace(text, c.old, c.changed, 1) })
		if c.refused == "" && (err != nil || !reflect.DeepEqual(k, sample())) {
			t.Errorf("with %q: got %+v, %v", c.changed, k, err)
		}
		if c.refused != "" && (err == nil || !strings.Contains(err.Error(), `"`+c.refused+`"); upgrade`)) {
			t.Errorf("with %q: got %v, want advice to upgrade", c.changed, err)
		}
	}
}

func TestNoDescriptionPanics(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(3, 4)), 0
	for range 1000 {
		_, err := edited(t, func(text string) string {
			at, from := random.IntN(len(text)-20), random.IntN(len(text)-20)
			return text[:at] + text[from:from+random.IntN(20)] + text[at+random.IntN(20):]
		})
		if err != nil {
			refused++
		}
	}
	if refused < 600 {
		t.Errorf("only %d edits were refused", refused)
	}
}
