package compile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/front/source/sourcetest"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

const add = "func k(it kernel.Item, a, b []float32) { a[it.X()] += b[it.X()] }"

func TestStagesOnlyAdvance(t *testing.T) {
	for i, s := range pipeline[1:] {
		above := pipeline[i]
		if s.stage < above.stage || s.on == kernel && above.on != kernel || s.on != kernel && s.stage < ir.Frozen {
			t.Errorf("%s cannot follow %s", s.name, above.name)
		}
	}
}

func TestObserverSeesEveryVariantToItsEnd(t *testing.T) {
	prog, spec := sourcetest.Kernel(t, add)
	var finished []string
	result, refusals := Kernel(prog, spec, func(p Progress) {
		if p.Func.Stage == ir.Final && !slices.Contains(finished, p.Variant.Name) {
			finished = append(finished, p.Variant.Name)
		}
	})
	if want := []string{"fused", "fast", "general"}; refusals != nil || !slices.Equal(finished, want) || len(result.Kernel.Variants) != len(want) {
		t.Errorf("got the variants %q and the refusals %v, want %q", finished, refusals, want)
	}
}

func TestVerifierNamesThePass(t *testing.T) {
	for want, damage := range map[string]func(*ir.Value){
		"not marked written": func(store *ir.Value) { store.Args[0] = loadOfOther(store).Args[0] },
		"wrong types":        func(store *ir.Value) { store.Args[1] = store.Args[2] },
	} {
		prog, spec := sourcetest.Kernel(t, add)
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "in proving: ") || !strings.Contains(got, want) {
					t.Errorf("got %q, want the pass's name and %q", got, want)
				}
			}()
			Kernel(prog, spec, func(p Progress) {
				for v := range p.Func.Values() {
					if p.Pass == "proving" && v.Op == ir.Store {
						damage(v)
					}
				}
			})
		}()
	}
}

func loadOfOther(store *ir.Value) *ir.Value {
	values := store.Block.Values
	return values[slices.IndexFunc(values, func(v *ir.Value) bool { return v.Op == ir.Load && v.Args[0].Obj.Name == "b" })]
}
