package ir_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// diamond returns an if whose first arm computes a sum, and the phi that joins it with zero.
func diamond() (f *ir.Func, sum, phi *ir.Value) {
	f = ir.NewFunc(new(ir.Unit))
	b := &ir.Builder{Func: f, Block: f.Blocks[0]}
	x := f.Leaf(ir.GlobalID, ir.I64, 0)
	yes, no := b.Branch(b.Binary(ir.Lt, x, f.Int(5)))
	b.Block = yes
	sum = b.Binary(ir.Add, b.Binary(ir.Add, x, f.Int(1)), f.Int(2))
	join := f.NewBlock()
	yes.Link(join)
	no.Link(join)
	return f, sum, f.NewPhi(join, ir.I64, sum, f.Int(0))
}

func TestListing(t *testing.T) {
	f, sum, _ := diamond()
	if err := f.Verify(); err != nil {
		t.Fatal(err)
	}
	if want := sum.String() + " i64 = add globalid0 3\n"; !strings.Contains(f.String(), want) {
		t.Errorf("no %q in\n%s", want, f)
	}
}

func TestVerifyFindsEachKindOfDamage(t *testing.T) {
	for want, damage := range map[string]func(f *ir.Func, sum, phi *ir.Value){
		"where it is not defined": func(_ *ir.Func, sum, phi *ir.Value) { phi.Args[1] = sum },
		"wrong types":             func(f *ir.Func, sum, _ *ir.Value) { sum.Args[1] = f.Const(ir.I32, 3) },
		"out of place":            func(_ *ir.Func, _, phi *ir.Value) { phi.Args = phi.Args[:1] },
		"bad way out":             func(f *ir.Func, _, _ *ir.Value) { f.Blocks[0].Cond = nil },
		"bad condition":           func(f *ir.Func, _, _ *ir.Value) { f.Blocks[0].Cond = f.Int(1) },
	} {
		f, sum, phi := diamond()
		damage(f, sum, phi)
		if err := f.Verify(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
