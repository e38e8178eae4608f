package random

import "strings"

// storingRun is how many seeds in a row give kernels that store pointers. One such kernel takes all variants but the
// general one from its pack.
const storingRun = 8

// stores are statements that leave a variable, #, or something made from it, in the item's harvest.
var stores = map[string][]string{
	"int64":   {"out[x].cell = &#", "out[x].term = atom(#)", "out[x].any = #", "out[x].text = letters(<n>, #)"},
	"[]int64": {"out[x].row = #", "out[x].rows = append(out[x].rows, #, rest(#))", "out[x].knot.row = #", "out[x].any = #", "out[x].row = both(out[x].row, #, unit)"},
	"string":  {"out[x].text = #", "out[x].words = append(out[x].words, #, #[len(#)/2:])", "out[x].any = #", "out[x].text += #", "out[x].words = []string{#, <string>}"},
	"*knot": {"out[x].knot = #", "out[x].knot.left = #", "out[x].term = #", "out[x].cell = &#.v", "#.right, out[x].knot = out[x].knot, #",
		"{ p := out[x].parcel; p.knot = #; out[x].parcel = p }"},

	"map[int64]int64":  {"out[x].counts = #", "out[x].any = #"},
	"map[string]*knot": {"out[x].named = #", "out[x].any = #"},
	"term":             {"out[x].term = #", "out[x].term = pair{#, out[x].term}", "out[x].any = #"},
	"*int64":           {"out[x].cell = #", "out[x].any = #"},
	"parcel":           {"out[x].parcel = #", "out[x].any = &#", "out[x].any = #", "out[x].row = #.three[1:]", "out[x] = harvest{knot: <*knot>, cell: <*int64>, term: <term>, parcel: #}"},
	"slab":             {"out[x].row = #[60:]", "out[x].any = &#"},
	"error":            {"out[x].err = #", "out[x].err = errors.Join(#, <error>)", "out[x].err = &flaw{sum, #}", "out[x].any = #"},
}

// storing is the weight of a step that needs the item's harvest, which the kernel's own functions are not given.
func (d *dynamicWriter) storing(weight int) int {
	if !d.Stores || d.current != nil {
		return 0
	}
	return weight
}

func (d *dynamicWriter) store(typ string) {
	if stores[typ] == nil { // a closure, which the host cannot have
		typ = "*knot"
	}
	d.Constructs["pointer result: "+typ]++
	v := d.variable(typ)
	d.line("%s", d.expand(strings.ReplaceAll(pick(d.writer, stores[typ]...), "#", v), 1))
}

// load declares a variable that leads to the host's memory, or to what the item or an earlier launch has stored.
func (d *dynamicWriter) load() {
	from := pick(d.writer, [2]string{"[]int64", "out[x].row"}, [2]string{"[]int64", "in.Out[4*x+1 : 4*x+3 : 4*x+4]"}, [2]string{"string", "out[x].text"},
		[2]string{"*knot", "out[x].knot"}, [2]string{"term", "out[x].term"}, [2]string{"*int64", "out[x].cell"}, [2]string{"parcel", "out[x].parcel"})
	d.declare(from[0], "%s", from[1])
}

// lastStores stores some of the variables that are still in scope.
func (d *dynamicWriter) lastStores() {
	for range 1 + d.IntN(3) {
		d.store(pick(d.writer, d.vars...).typ)
	}
}
