package pass

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestWiden(t *testing.T) {
	widen := func(f *ir.Func) bool { return Widen(f, fixed, [3]int{4, 1, 1}) }
	irtest.Run(t, "testdata/widen.txtar", func(t *testing.T, c *irtest.Case) {
		before := c.Clone()
		widen(c.Func)
		wide := irtest.Count(c.Func, ir.WideLoad) + irtest.Count(c.Func, ir.WideStore) + irtest.Count(c.Func, ir.WideAdd)
		if want := strings.Count(c.Text, "// wide"); wide != want {
			t.Errorf("got %d wide accesses, want %d", wide, want)
		}
		for v := range c.Values() {
			if op := v.Op; (op == ir.WideLoad || op == ir.WideStore || op == ir.WideAdd) && c.Comment(v) != "wide" {
				t.Errorf("%s is in the wrong place", v.Definition())
			}
		}
		behavesAlike(t, before, c.Func, launches{count: 100, per: oneItem, overlap: true})
	})
}

// coarsen does what the pipeline does for the fused variant, and checks the result.
func coarsen(t *testing.T, c *irtest.Case, per [3]int) *Coarsening {
	t.Helper()
	before := c.Clone()
	plan := PlanCoarsening(c.Func, fixed, [2]bool{true, true})
	if plan == nil {
		return nil
	}
	plan.Apply(per)
	behavesAlike(t, before, c.Func, launches{count: 60, per: per})
	Tidy(c.Func)
	Widen(c.Func, fixed, per)
	Tidy(c.Func)
	behavesAlike(t, before, c.Func, launches{count: 60, per: per})
	return plan
}

// A case's comments count the copies of a load or store, wide or not, with four items along X. That shows both what
// the items share, and how many bodies the kernel has.
func TestCoarsen(t *testing.T) {
	irtest.Run(t, "testdata/coarsen.txtar", func(t *testing.T, c *irtest.Case) {
		for _, per := range [][3]int{{2, 1, 1}, {1, 4, 1}, {4, 4, 1}} {
			if per[1] == 1 || strings.Contains(c.Text, "globalid1") {
				coarsen(t, irtest.Parse(t, c.Text), per)
			}
		}
		if strings.Contains(t.Name(), "/keeps") {
			if coarsen(t, irtest.Parse(t, c.Text), [3]int{4, 1, 1}) != nil {
				t.Error("it was coarsened")
			}
			return
		}
		if coarsen(t, c, [3]int{4, 1, 1}) == nil {
			t.Fatal("it was not coarsened")
		}
		copies := map[string]int{}
		for v := range c.Values() {
			if v.Op.Accesses() {
				copies[c.Comment(v)]++
			}
		}
		for comment, n := range copies {
			if _, want, _ := strings.Cut(comment, ": "); want != fmt.Sprint(n) {
				t.Errorf("%q has %d copies", comment, n)
			}
		}
	})
}

// Rows may overlap for all that widening knows, so it joins a pixel's stores only if no other row's come between them.
// An access that may see one of them must stay where it is.
func TestCoarseningKeepsAPixelsStoresTogether(t *testing.T) {
	for _, test := range []struct {
		between string
		wide    int
	}{
		{"b u8 = add r g", 8},
		{"b u8 = load &src at", 8},
		{"b u8 = load &dst at", 0},
	} {
		c := irtest.Parse(t, `
global dst elem=1
global src elem=1 fixed
input gap i32
	spare i32 = and gap 3
	stride i32 = add spare 9 nowrap
	row i32 = mul globalid1:i32 stride nowrap
	pixel i32 = add row globalid0:i32 nowrap
	at i64 = elem 0 pixel [4]
	r u8 = convert globalid0:i32
	g u8 = convert globalid1:i32
	store &dst at r
	at1 i64 = elem at 1 [1]
	store &dst at1 g
	`+test.between+`
	at2 i64 = elem at 2 [1]
	store &dst at2 b
	at3 i64 = elem at 3 [1]
	store &dst at3 r`)
		if coarsen(t, c, [3]int{4, 2, 1}) == nil {
			t.Fatalf("with %q, it was not coarsened", test.between)
		}
		if got := irtest.Count(c.Func, ir.WideStore) - inLoops(c.Func, ir.WideStore); got != test.wide {
			t.Errorf("with %q, got %d wide stores, want %d, in\n%s", test.between, got, test.wide, c)
		}
	}
}

func TestCoarseningMeasuresAProduct(t *testing.T) {
	c := irtest.Parse(t, `
global c go=float32 elem=4
global a go=float32 elem=4 fixed
global b go=float32 elem=4 fixed
input n i32
entry:
	goto loop
loop:
	k i32 = phi entry:0 loop:next
	sum f32 = phi entry:0 loop:more
	column i64 = elem 0 k [4]
	inA i64 = elem column globalid1:i32 [32]
	x f32 = load &a inA
	row i64 = elem 0 k [24]
	inB i64 = elem row globalid0:i32 [4]
	y f32 = load &b inB
	product f32 = mul x y
	more f32 = add sum product
	next i32 = add k 1 nowrap
	again bool = lt next n
	if again goto loop else done
done:
	line i64 = elem 0 globalid1:i32 [36]
	inC i64 = elem line globalid0:i32 [4]
	store &c inC more`)
	plan := coarsen(t, c, [3]int{4, 4, 1})
	if plan == nil || plan.Shared != [2]int{1, 1} || plan.Carried != 1 || !plan.Loops || plan.Heavy {
		t.Errorf("got %+v", plan)
	}
}
