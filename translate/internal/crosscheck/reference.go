package crosscheck

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/gokernel/gokernel/internal/probe"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

// A reference is what Go does with a launch's sample.
type reference struct {
	memory  []byte
	changed []interp.Span
	stored  map[int64]reflect.Value // the slots that it changes, by position
	faults  map[[3]int]*probe.Fault // by item, or by a group's first item
	prints  []byte
}

// inGo runs items, or groups, in that order, and puts memory back.
func (l *launch) inGo(order [][3]int) (*reference, error) {
	r := &reference{faults: map[[3]int]*probe.Fault{}}
	defer func() {
		r.stored = l.restoreSlots()
		r.memory, r.changed = l.restore()
	}()
	run := func() error {
		for _, first := range order {
			fault, err := l.Run(first)
			if err != nil {
				return err
			}
			if fault != nil {
				r.faults[first] = fault
			}
		}
		return nil
	}
	if !l.prints {
		return r, run()
	}
	var err error
	r.prints, err = captureStderr(run)
	return r, err
}

// dependsOnOrder reports whether Go gives another result with the items the other way round, as it may for a sum of
// floats, or where items take turns at a counter.
func (l *launch) dependsOnOrder() bool {
	order := slices.Collect(l.threads(l.tiles, [3]int{}))
	slices.Reverse(order)
	other, err := l.inGo(order)
	return err == nil && (!bytes.Equal(other.memory, l.want.memory) || len(other.faults) != len(l.want.faults))
}
