package compile

import (
	"go/types"
	"maps"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/lower"
)

// findChanges checks what the lowering has taken for granted about the host's pointers and capacities.
func (j *job) findChanges() (changed bool) {
	changed, j.lowerAgain = j.lowering.FindChanges()
	return changed
}

// describeStored tells the runtime how to make Go's values of what the kernel leaves in its arguments.
func (j *job) describeStored() {
	k := j.printer
	if k.Rewrites = j.lowering.Rewrites(); !k.StoresPointers() {
		return
	}
	stored, constants := alias.Analyze(j.Func).Stored(), map[*ir.Object]int{}
	for _, o := range j.Func.Objects {
		ref := k.Numbers[o]
		switch {
		case !stored[o] || ref == 0:
		case o.Space == ir.Heap:
			k.Results = append(k.Results, format.Result{Ref: ref, Element: format.Element{Size: o.Elem, Pointers: j.lowering.PointerRuns(o.Go)}})
		case o.Space == ir.Constant:
			c := format.Constant{Ref: ref, Element: format.Element{Size: int64(len(o.Data))}}
			for _, at := range slices.Sorted(maps.Keys(o.Refs)) {
				c.Pointers = lower.AddWord(c.Pointers, at)
			}
			c.Data, constants[o] = k.Data(o)[:c.Size], ref
			k.Constants = append(k.Constants, c)
		case o.Space == ir.Tag && o.Go != nil:
			j.describeStoredType(o.Go, ref)
		}
	}
	k.Originals = j.lowering.Originals(constants)
}

func (c *compilation) describeStoredType(t types.Type, ref int) {
	i := slices.IndexFunc(c.printer.Tags, func(tag format.Tag) bool { return tag.Ref == ref })
	if i < 0 {
		i = len(c.printer.Tags)
		c.addTag(lower.Candidate{Type: t}, format.Tag{Ref: ref})
		c.result.Reached.Types = append(c.result.Reached.Types, t)
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	c.printer.Tags[i].Shape = hostmem.Shape(t)
}
