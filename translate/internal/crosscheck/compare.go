package crosscheck

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/probe"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

// errNotChosen is the result of a variant that the launch would not take.
var errNotChosen = errors.New("the variant does not serve this launch")

// compare returns how some form of a kernel differs from Go on a launch.
func (c *checker) compare(t *trace, offered *probe.Launch) error {
	if size := t.shapes.of(t.args).size; size != offered.ArgsSize {
		return fmt.Errorf("kernel %s: its launcher passes %d bytes, and its source needs %d", t.name, offered.ArgsSize, size)
	}
	if t.launches++; t.launches == 1 {
		c.counts["kernels"]++
	}
	m, known := capture(t, offered)
	if !known || offered.GoOnly {
		c.counts["launches that only Go can run"]++
		return nil
	}
	l := &launch{checker: c, Launch: offered, image: m, samples: map[teamShape]*sample{}}
	why := l.ready()
	if why == nil {
		return l.somePasses()
	}
	c.counts[fmt.Sprintf("left out: %s: %s", t.name, why)]++
	return nil
}

func (l *launch) somePasses() error {
	if l.launches <= firstLaunches || l.launches%launchStride == 0 {
		l.counts["launches checked after every pass"]++
		return l.everyPass(false)
	}
	l.counts["launches checked after the last pass"]++
	for _, p := range l.passes {
		if p.final && l.affordable(p) && wrong(l.counted(p)) {
			return l.everyPass(true)
		}
	}
	return nil
}

// ready runs a sample of the launch in Go, or says why it cannot.
func (l *launch) ready() (why error) {
	if l.image == nil {
		return errors.New("too much memory")
	}
	return l.use(teamShape{})
}

// affordable reports whether a variant has the steps left to check a pass. One without teams always has.
func (l *launch) affordable(p *pass) bool {
	spent := l.spent[p.result().variant.Name]
	return spent <= firstTeamSteps || p.final && spent <= teamSteps+int64(l.launches)*earnedTeamSteps
}

func wrong(err error) bool {
	_, open := errors.AsType[interp.Inconclusive](err)
	return err != nil && !open && !errors.Is(err, errNotChosen)
}

// counted is check for what a pass leaves, with its outcome among the counts.
func (l *launch) counted(p *pass) error {
	err := l.check(p.result())
	switch why, open := errors.AsType[interp.Inconclusive](err); {
	case open && p.final:
		l.counts[fmt.Sprintf("inconclusive at the end: %s: %s", l.name, why)]++
	case open:
		l.counts[fmt.Sprint("inconclusive on the way: ", why)]++
	case err == nil && p.final:
		l.agreed(&p.result().variant)
		fallthrough
	case err == nil:
		l.counts["agreed after: "+p.name]++
	}
	return err
}

// agreed counts a launch of a variant, and the kernel if it is the first.
func (l *launch) agreed(v *format.Variant) {
	l.counts["agreed in the end: "+v.Name]++
	if l.division.Scale > 0 {
		l.counts["agreed with a larger tile: "+v.Name]++
	} else if l.division.Parts > 0 {
		l.counts["agreed in several passes: "+v.Name]++
	}
	names := []string{"kernels that ran: " + v.Name, "kernels that ran in teams"}
	for _, name := range names[:1+min(v.Team, 1)] {
		if !l.noted[name] {
			l.noted[name], l.counts[name] = true, 1
		}
	}
}

// everyPass returns an error that names the first pass after which the kernel is wrong. Until it is known to be
// wrong, it leaves out the passes that cost too much.
func (l *launch) everyPass(known bool) error {
	var unsure *pass // the first of the inconclusive ones just before
	for _, p := range l.passes {
		if !known && !l.affordable(p) {
			continue
		}
		err := l.counted(p)
		if wrong(err) && !known && p.result().variant.Team > 0 {
			return l.everyPass(true)
		}
		if wrong(err) {
			return l.blame(p, unsure, err)
		}
		if err == nil {
			unsure = nil
		} else if unsure == nil && !errors.Is(err, errNotChosen) {
			unsure = p
		}
	}
	return nil
}

// blame goes back through the tidying after a pass, for as long as the function is wrong.
func (l *launch) blame(p, unsure *pass, err error) error {
	first := len(p.forms) - 1
	for ; first > 0; first-- {
		earlier := l.check(p.forms[first-1])
		if !wrong(earlier) {
			break
		}
		err = earlier
	}
	who, culprit := "kernel "+l.name, p.name
	if f := p.forms[first]; f.part != "" {
		culprit = fmt.Sprintf("%s (in tidying after %s)", f.part, p.name)
	}
	if unsure != nil && first == 0 {
		culprit += fmt.Sprintf(" (or sooner: from %s on, it was inconclusive)", unsure.name)
	}
	if name := p.result().variant.Name; name != "" {
		who += ", " + name + " variant"
	}
	if trap, ok := errors.AsType[*interp.Trap](err); ok && trap.Pos != nil {
		at := l.place(trap.Pos)
		err = fmt.Errorf("%s:%d: %w", filepath.Base(at.Filename), at.Line, err)
	}
	return fmt.Errorf("%s is wrong after %s: %w; launch: %v", who, culprit, err, l)
}

// check runs a form on the sample, and compares it with Go.
func (l *launch) check(f *form) error {
	run := l.prepare(f)
	if run == nil {
		return errNotChosen
	}
	if why := l.use(l.shapeOf(f)); why != nil {
		return interp.Inconclusive(why.Error())
	}
	run.Steps = l.stepLimit()
	l.machine.Start(f.program, run)
	defer l.undo()
	err := l.runAndCompare(f, run)
	if l.team > 0 {
		l.spent[f.variant.Name] += l.machine.Steps
	}
	_, trap := errors.AsType[*interp.Trap](err)
	switch {
	case errors.Is(err, interp.ErrSteps) && (f.stage == ir.Inlining || f.copies): // it may yet lose much dead code
		return interp.Inconclusive(err.Error())
	case wrong(err) && !trap && max(f.variant.Per[0], f.variant.Per[1], f.variant.Per[2], l.team) > 1 && l.dependsOnOrder():
		return interp.Inconclusive("a result that depends on the order of items")
	}
	return err
}

// runPass runs the sample's threads or teams, and compares their faults with Go's.
func (l *launch) runPass(f *form, run *interp.Launch, pass int) error {
	per := f.variant.Per
	if l.team > 0 {
		per = l.items
		for i, in := range f.inputs {
			if value, chosen := l.division.Input(in.Kind, pass); chosen {
				run.Inputs[i] = value
			}
		}
		l.machine.NextPass()
	}
	for first := range l.threads(l.tiles, per) {
		if f.flat {
			if err := l.runRow(f, first); err != nil {
				return err
			}
			continue
		}
		for part := range 1 << l.division.Parts {
			thread := first
			if l.team > 0 {
				thread = [3]int{(first[0]/per[0]<<l.division.Parts + part) * l.team, first[1] / per[1], first[2] / per[2]}
			}
			fault, err := l.machine.Run(thread)
			// Only a tile's first team, in the last pass, must come to every check.
			if whole := part == 0 && pass >= f.variant.Passes-1; err == nil && (whole || fault != nil) {
				err = l.compareFault(first, per, fault)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// runRow runs the teams of a flat variant for one row of the range, up to the first that faults.
func (l *launch) runRow(f *form, first [3]int) error {
	var fault *interp.Fault
	for team := 0; team < f.variant.Groups(l.Size, l.division)[0] && fault == nil; team++ {
		var err error
		if fault, err = l.machine.Run([3]int{team * l.team, first[1], first[2]}); err != nil {
			return err
		}
	}
	return l.compareFault(first, l.items, fault)
}

func (l *launch) runAndCompare(f *form, run *interp.Launch) error {
	for pass, last := f.variant.PassRange(l.division); pass <= last; pass++ {
		if err := l.runPass(f, run, pass); err != nil {
			return err
		}
	}
	if len(l.want.faults) > 0 {
		return nil // a launch that faults leaves its results open
	}
	if !bytes.Equal(l.machine.Prints, l.want.prints) {
		return fmt.Errorf("it prints %.200q; Go prints %.200q", l.machine.Prints, l.want.prints)
	}
	for _, w := range l.machine.Writes {
		if err := l.differ(l.want.memory, w.Span); err != nil {
			return err
		}
	}
	for _, part := range l.want.changed {
		if err := l.differ(l.want.memory, part); err != nil {
			return err
		}
	}
	if err := l.compareSlots(f); err != nil {
		return err
	}
	return l.checkFills(f)
}

// compareFault holds the fault of a thread, group or team to Go's. One with several items may give that of any.
func (l *launch) compareFault(first, per [3]int, got *interp.Fault) error {
	var want *probe.Fault
	if len(l.want.faults) > 0 {
		for i := range max(per[0]*per[1]*per[2], 1) {
			at := first
			if i > 0 {
				at = [3]int{at[0] + i%per[0], at[1] + i/per[0]%per[1], at[2] + i/per[0]/per[1]}
			}
			if f := l.want.faults[at]; f != nil && (want == nil || got != nil && f.Item == got.Item) {
				want = f
			}
		}
	}
	if got == nil && want == nil || got != nil && want != nil && want.Message == interp.DifferentBarriers {
		return nil // which item finds that out, and where, is left open
	}
	var shown *probe.Fault
	if got != nil {
		at := l.place(got.Pos)
		shown = &probe.Fault{Item: got.Item, File: filepath.ToSlash(at.Filename), Line: at.Line, Message: got.Message}
	}
	if shown == nil || want == nil || *shown != *want {
		return fmt.Errorf("%s; in Go %s", show(shown), show(want))
	}
	return nil
}

func show(f *probe.Fault) string {
	if f == nil {
		return "there is no fault"
	}
	return fmt.Sprintf("item %v faults at %s:%d with %q", f.Item, filepath.Base(f.File), f.Line, f.Message)
}

// checkFills checks that the launch has written all that the runtime would not upload. That takes every item.
func (l *launch) checkFills(f *form) error {
	if _, total := l.tileCounts(); len(l.tiles) < total || f.variant.Fills == nil {
		return nil
	}
	results := l.prepare(f).Computed
	for _, fill := range f.variant.Fills {
		o := l.described[fill.Node]
		node, s, count := l.marks[o], l.direct[o], results[fill.Count]
		if s == nil || count.Lo != count.Hi || count.Lo <= 0 {
			continue
		}
		written := []interp.Span{{Start: s.Start, End: s.Start}}
		for _, w := range l.machine.Writes {
			if w.Argument.Object == o {
				written = append(written, w.Span)
			}
		}
		if got, want := joined(written)[0].End-s.Start, min(count.Lo, s.length)*node.Size; got < want || node.Read {
			return fmt.Errorf("a fill says that %d bytes of %s are written and none read, but it writes the first %d, and reads: %t",
				want, node.Name, got, node.Read)
		}
		l.counts["fills honoured"]++
	}
	return nil
}
