package opencl

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

func TestCutsCoverABoxOnceAndInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var all box
		for d := range all.first {
			all.first[d], all.count[d] = random.IntN(3), 1+random.IntN(6)
		}
		next := 0
		for c := (cutter{box: all}); !c.done(); {
			n := 1 + random.IntN(1<<random.IntN(8))
			b := c.cut(n)
			if size := device.Volume(b.count); size < 1 || size > int64(n) {
				t.Fatalf("asked for %d groups of %v, and got %v", n, all, b)
			}
			for i := range int(device.Volume(b.count)) {
				x, y, z := i%b.count[0], i/b.count[0]%b.count[1], i/b.count[0]/b.count[1]
				x, y, z = x+b.first[0]-all.first[0], y+b.first[1]-all.first[1], z+b.first[2]-all.first[2]
				if x >= all.count[0] || y >= all.count[1] || (z*all.count[1]+y)*all.count[0]+x != next {
					t.Fatalf("%v does not continue %v at group %d", b, all, next)
				}
				next++
			}
		}
		if int64(next) != device.Volume(all.count) {
			t.Fatalf("%d groups of %v were cut", next, all)
		}
	}
}

func TestHasLoop(t *testing.T) {
	for source, want := range map[string]bool{
		"kernel void k() { if (a) goto b1;\nf();\nb1:;\n}":                     false,
		"kernel void k() {\nb1:;\nif (a) { i = j; goto b1; }\n}":               true,
		"kernel void k() {\r\nb1:\r\n\tgoto b1;\r\n}":                          true,
		"void f() { for(int i = 0; i < n; i++) {} }\nkernel void k() { f(); }": true,
		"kernel void k() { do { f(); } while (a); }":                           true,
		"// room for a while\nkernel void k() { int before = format_1; }":      false,
		"void f() {\ndone:;\n}\nkernel void k() { goto done;\ndone:;\n}":       false,
	} {
		if got := hasLoop(source); got != want {
			t.Errorf("got %v for\n%s", got, source)
		}
	}
}

func TestFirstPieceAllowsForWhatHasChanged(t *testing.T) {
	float := func(f float32) int64 { return int64(math.Float32bits(f)) }
	p := pacer{
		pace:   pace{least: 10, unsure: 1e4, sure: 1e6},
		inputs: []format.Input{{Kind: format.Scalar, Size: 8, Signed: true}, {Kind: format.Scalar, Size: 4}},
	}
	now := contents(1)
	check := func(why string, rounds, step int64, want float64) {
		t.Helper()
		if got, _ := p.first([]int64{rounds, step}, now); math.Abs(got/want-1) > 1e-6 {
			t.Errorf("%s: got %v, want %v", why, got, want)
		}
	}
	check("nothing known", 9, float(1), 10)
	p.learn([]int64{9, float(1)}, now, 1e7)
	check("the same", 9, float(1), 1e6)
	check("nearly the same", 10, float(1), 1e4)
	check("100 times the rounds", 999, float(1), 1e3)
	check("a 100th of the step", 9, float(0.01), 1e3)
	check("far more rounds", 1<<40, float(1), 10)
	p.learn([]int64{999, float(1)}, now, 400)
	check("near the second sample", 1999, float(1), 100)
	p.learn([]int64{-999, float(2)}, now, 4e8)
	check("the other sign", 999, float(2), 100)
	now = 3
	check("the same, with other contents", 9, float(1), 1e4)
	now = unknownContents
	p.learn([]int64{9, float(1)}, now, 1e7)
	check("the same, with contents that are never known", 9, float(1), 1e4)
}

func TestPiecesAreBoundedInItems(t *testing.T) {
	k := &device.Kernel{Kernel: new(format.Kernel)}
	for _, c := range []struct {
		variant format.Variant
		items   float64 // in a thread
	}{
		{format.Variant{}, 1},
		{format.Variant{Per: [3]int{4, 2, 1}}, 8},
		{format.Variant{Per: [3]int{1, 1, 1}, Teamwork: format.Teamwork{Team: 256, Tile: [3]int{128, 128, 1}}}, 64},
		{format.Variant{Teamwork: format.Teamwork{Team: 1024, Tile: [3]int{1, 1, 1}}}, 1},
	} {
		var p pacer
		p.init(gpu(), k, &c.variant, "")
		p.learn(nil, 1, math.Inf(1))
		if size, _ := p.first(nil, 1); size*c.items != 100*gpuStraight.sure || p.most*c.items != 100*gpuStraight.most {
			t.Errorf("%+v: pieces have %v threads at first, and %v at most", c.variant, size, p.most)
		}
	}
}

func TestCacheModelKnowsOnlyWhatPoCLMustHave(t *testing.T) {
	m, e := cacheModel{widest: map[cacheKey][3]int{}}, new(entry)
	of := func(width, group int) command {
		return command{global: [3]int{width, 1, 1}, group: [3]int{group, 1, 1}}
	}
	if !m.add(e, of(64, 16)) || m.add(e, of(32, 16)) || !m.add(e, of(64, 0)) {
		t.Error("only the first command of a shape should add an item")
	}
	for c, want := range map[command]bool{of(64, 16): true, of(16, 16): true, of(80, 16): false, of(32, 32): false, of(64, 0): true, of(32, 0): false} {
		if m.has(e, c) != want {
			t.Errorf("%+v: want %v", c, want)
		}
	}
	for range 128 / 2 {
		m.add(new(entry), of(16, 16))
	}
	if m.has(e, of(16, 16)) {
		t.Error("it counts on an item that half of PoCL's cache has passed")
	}
}
