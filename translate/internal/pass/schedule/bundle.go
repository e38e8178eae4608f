package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A bundle is accesses of adjacent elements, in order of address, whose next iteration takes the elements after them.
// One access of row[i] is a bundle, and so are row[2*i] and row[2*i+1], or the fields of a row of points.
type bundle values

// bundles returns those that can be made of some accesses of numbers.
func (l *loop) bundles(accesses values) (list []bundle) {
	taken := map[*ir.Value]bool{}
	for _, first := range accesses {
		bytes, size := int64(l.pace(first)), first.Moved().Size()
		if bytes <= 0 || bytes > tuning.BundleBytes || bytes%size != 0 {
			continue
		}
		var b bundle
		for at := int64(0); at < bytes; at += size {
			if i := slices.IndexFunc(accesses, func(v *ir.Value) bool {
				gap, constant := l.forms.Of(v.Args[1]).Minus(l.forms.Of(first.Args[1])).Constant()
				return !taken[v] && v.Op == first.Op && v.Accessed() == first.Accessed() && v.Moved() == first.Moved() && constant && gap == at
			}); i >= 0 {
				b = append(b, accesses[i])
			}
		}
		if int64(len(b))*size == bytes {
			for _, v := range b {
				taken[v] = true
			}
			list = append(list, b)
		}
	}
	return list
}

// lanesFor returns the most elements that each of the accesses of a run of n can have.
func lanesFor(t ir.Type, n int) int { return min(n&-n, perAccess(t)) }

// filling returns the fewest iterations whose elements fill whole wide accesses.
func (b bundle) filling() int { return perAccess(b[0].Moved()) / lanesFor(b[0].Moved(), len(b)) }

// deal makes the elements the results of a bundle's loads, in a run of iterations.
func (b bundle) deal(run []*copier, elements values) {
	for n, v := range elements {
		run[n/len(b)].copies[b[n%len(b)]] = v
	}
}

// collect returns what a bundle's stores are given, in a run of iterations.
func (b bundle) collect(run []*copier) (elements values) {
	for _, c := range run {
		for _, v := range b {
			elements = append(elements, c.of(v.Args[2]))
		}
	}
	return elements
}
