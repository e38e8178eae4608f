// Package crosscheck runs kernels in the IR's interpreter after every pass, beside Go, and names the first pass after
// which one is wrong. It needs no OpenCL driver.
//
// A test program imports it for its effect, as package scratch arranges. The first launch of a kernel on
// the Go device then compiles that kernel from its source, and keeps the function as each pass leaves it. Each launch
// runs a sample of its items in Go, puts memory back, and runs the same items in the interpreter. Memory, faults and
// prints must agree, and nothing may trap. A difference is the launch's error.
//
// The file that GOKERNEL_CROSSCHECK names gets counts of what was tried, as lines of a number and a name.
package crosscheck

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gokernel/gokernel/internal/probe"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

func init() {
	c := &checker{packages: map[string]kernels{}}
	probe.Examine = c.examine
}

// A checker examines one launch at a time.
type checker struct {
	sync.Mutex
	packages map[string]kernels // by folder
	machine  interp.Machine
	counts   map[string]int // of this launch
}

func (c *checker) examine(l *probe.Launch) error {
	c.Lock()
	defer c.Unlock()
	c.counts = map[string]int{}
	t, err := c.trace(l)
	if err == nil {
		err = c.compare(t, l)
	}
	if err != nil {
		c.counts["wrong: "+strings.ReplaceAll(err.Error(), "\n", " ")]++
	}
	if err = errors.Join(err, c.log()); err != nil && failFast() {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	return err
}

// failFast reports whether the program is a test that should stop at its first failure. It would not always know of
// one, since a launch's error may be what it expects.
func failFast() bool {
	f := flag.Lookup("test.failfast")
	return f != nil && f.Value.String() == "true"
}

func (c *checker) trace(l *probe.Launch) (*trace, error) {
	if c.packages[l.Dir] == nil {
		found, err := loadKernels(l.Dir)
		if err != nil {
			return nil, err
		}
		c.packages[l.Dir] = found
	}
	compile := c.packages[l.Dir][strings.TrimSuffix(l.Entry, "_general")]
	if compile == nil {
		return nil, fmt.Errorf("the source in %s has no kernel %s", l.Dir, l.Entry)
	}
	return compile()
}

func (c *checker) log() error {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Fprintln(&lines, c.counts[name], name)
	}
	f, err := os.OpenFile(os.Getenv("GOKERNEL_CROSSCHECK"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return fmt.Errorf("GOKERNEL_CROSSCHECK must name a file for the counts: %w", err)
	}
	_, err = f.WriteString(lines.String())
	return errors.Join(err, f.Close())
}
