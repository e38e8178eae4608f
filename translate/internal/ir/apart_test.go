package ir_test

import (
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

func TestEditApartNumbersOneRoutineForAWhile(t *testing.T) {
	c := irtest.Parse(t, `global a elem=8
		entry:
			starts0 bool = starts {f}
			if starts0 goto f else main
		main:
			m void = enter {kernel}
			c void = call 3 {f}
			store &a 0 5
			return
		f:
			e void = enter {f}
			n i64 = param e
			exit {f}`)
	ids := map[*ir.Value]int{c.Int(5): c.Int(5).ID}
	for v := range c.Values() {
		ids[v] = v.ID
	}
	var sum *ir.Value
	made := c.NumValues()
	c.EditApart(func(code *ir.Code) bool { return code.Routine != ir.Main }, func(f *ir.Func) bool {
		b := f.Blocks[0]
		exit := b.Values[2]
		b.Values = b.Values[:2]
		sum = (&ir.Builder{Func: f, Block: b}).Binary(ir.Add, c.Value("n"), f.Int(5))
		b.Link(f.NewBlock())
		b.Succs[0].Append(exit)
		if f.NumValues() != 5 || f.NumBlocks() != 2 || max(sum.ID, sum.Args[1].ID, exit.ID) != 4 {
			t.Errorf("%d values and %d blocks are numbered, want 5 and 2", f.NumValues(), f.NumBlocks())
		}
		return true
	})
	ids[sum] = made
	for v, id := range ids {
		if v.ID != id {
			t.Errorf("%s has the ID %d, want %d", v.Definition(), v.ID, id)
		}
	}
	if err := c.Verify(); err != nil || sum.Args[1] != c.Int(5) || len(c.Blocks) != 4 {
		t.Errorf("got %v, in\n%s", err, c.Func)
	}
}
