package irtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// RandomFlow returns the text of a function with arbitrary jumps, which may be irreducible. It computes on three
// private variables, ends within a few dozen blocks, and stores the variables in its argument.
func RandomFlow(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 0))
	var s strings.Builder
	s.WriteString(`stage whole
global out elem=4
private v elem=4 count=4
input k i32
	store &v 0 k
	store &v 4 0:i32
	store &v 8 1:i32
	store &v 12 30:i32
	goto b0
end:
`)
	for i := range 3 {
		fmt.Fprintf(&s, "\tresult.%d i32 = load &v %d\n\tstore &out %[2]d result.%[1]d\n", i, 4*i)
	}
	s.WriteString("\treturn\n")
	n := 2 + r.IntN(7)
	for b := range n {
		x, y, z := 4*r.IntN(3), 4*r.IntN(3), 4*r.IntN(3)
		fmt.Fprintf(&s, "b%d:\n\tx.%[1]d i32 = load &v %d\n\ty.%[1]d i32 = load &v %[3]d\n", b, x, y)
		if r.IntN(3) == 0 {
			fmt.Fprintf(&s, "\tstore &v %d %d:i32\n", z, r.IntN(4))
		} else {
			op := []string{"add", "sub", "xor"}[r.IntN(3)]
			fmt.Fprintf(&s, "\tz.%d i32 = %s x.%[1]d %[3]s\n\tstore &v %d z.%[1]d\n", b, op, []string{"1", fmt.Sprint("y.", b)}[r.IntN(2)], z)
		}
		// A jump backward spends fuel.
		fmt.Fprintf(&s, "\tc.%d bool = lt x.%[1]d %d\n\tif c.%[1]d goto yes%[1]d else no%[1]d\n", b, r.IntN(4))
		for _, arm := range []string{"yes", "no"} {
			fmt.Fprintf(&s, "%s%d:\n", arm, b)
			switch to := r.IntN(n + 1); {
			case to == n:
				s.WriteString("\tgoto end\n")
			case to > b:
				fmt.Fprintf(&s, "\tgoto b%d\n", to)
			default:
				fmt.Fprintf(&s, "\tfuel.%[1]s i32 = load &v 12\n\tleft.%[1]s i32 = add fuel.%[1]s -1\n\tstore &v 12 left.%[1]s\n"+
					"\tmore.%[1]s bool = lt 0:i32 left.%[1]s\n\tif more.%[1]s goto b%[2]d else end\n", fmt.Sprint(arm, b), to)
			}
		}
	}
	return s.String()
}
