package corpus

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func randomScript(r *rand.Rand, depth int) string {
	switch kind := r.IntN(6); {
	case depth == 0 || kind == 0:
		return []string{"0", "7", "365", "x", "x", "y", "y", "z"}[r.IntN(8)]
	case kind == 1:
		return "(" + randomScript(r, depth-1) + ")"
	case kind == 2:
		return "[" + "xz"[r.IntN(2):][:1] + "=" + randomScript(r, depth-1) + ";" + randomScript(r, depth-1) + "]"
	}
	return randomScript(r, depth-1) + "+-*/"[r.IntN(4):][:1] + randomScript(r, depth-1)
}

// One kernel's trees go through the host to the next.
func TestParserAndInterpreter(t *testing.T) {
	r, texts := rand.New(rand.NewPCG(5, 5)), []string{"", "1+", "(2", "[x=1]", "3)", "1/(x-x)", "nobody", "[x=2;x*y]+x"}
	for range scaled(100) {
		texts = append(texts, randomScript(r, 4))
	}
	var trees []syntax
	for _, s := range returned(t, texts, parseScript, launchParseScript) {
		if s.err == nil {
			trees = append(trees, s.tree)
		}
	}
	globals := &scope{map[string]int{"x": 3}, &scope{names: map[string]int{"x": 4, "y": -5}}}
	got := returned(t, trees, func(tree syntax) evaluation { return interpretScript(tree, globals) },
		func(q *runtime.Queue, dst []evaluation, src []syntax) { launchInterpretScript(q, dst, src, globals) })
	if e, ok := errors.AsType[*undefinedName](got[1].err); !errors.Is(got[0].err, errZeroDivisor) || !ok || e.name != "nobody" || got[2].value != -7 {
		t.Errorf("got %v", got[:3])
	}
}

func TestGraphSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	towns := mapped(counting(scaled(60)+5, 0), func(i int) *town { return &town{name: strconv.Itoa(i)} })
	for i, from := range towns[1:] { // no road leaves the first
		from.roads = []road{{towns[1+(i+1)%(len(towns)-1)], 50}, {towns[r.IntN(len(towns))], 1 + r.IntN(99)}, {towns[r.IntN(len(towns))], 1 + r.IntN(99)}}
	}
	q, got := collecting(t), make([][]*town, len(towns))
	launchShortestRoute(q, got, towns, towns[2])
	wait(t, q)
	for i, route := range got {
		if want := shortestRoute(towns[i], towns[2]); !slices.Equal(route, want) || (route == nil) != (i == 0) {
			t.Fatalf("from town %d: got %v, want %v", i, route, want)
		}
	}
}
