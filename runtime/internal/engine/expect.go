package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"

	"github.com/gokernel/gokernel/internal/region"
)

// An Expectation is the value that a kernel has built in for another module's variable. Any package may have changed that
// before the launcher's was initialised, so it is compared with the generator's value, and not with an earlier one.
type Expectation struct {
	Name     string
	Variable reflect.Value // it is not read until the module's version is known to be right
	Behind   bool          // the sum is of the Size bytes that the variable leads to
	Size     uintptr
	Lazy     bool // the variable may also be nil
	Sum      string
}

// met reports whether the variable has the expected value, and no launch is about to write there.
func (e *Expectation) met(writes func(region.Range) bool) bool {
	v := e.Variable
	r := region.Range{Ptr: v.Addr().UnsafePointer(), Size: v.Type().Size()}
	if e.Behind {
		if v.IsNil() {
			return e.Lazy
		}
		if r = (region.Range{Ptr: v.UnsafePointer(), Size: e.Size}); v.Kind() == reflect.Slice && uintptr(v.Len())*v.Type().Elem().Size() != e.Size {
			return false
		}
	}
	if writes(r) {
		return false
	}
	sum := sha256.Sum256(r.Bytes())
	return hex.EncodeToString(sum[:]) == e.Sum
}

func (e *Expectation) failure() error {
	return fmt.Errorf("it has the initial value of %s built in, and the host's is another; if the program or a launch has changed it, make that call "+
		"on the host; if it only varies with the build, or in the last bits of floats, add frozen=%[1]s to the directive", e.Name)
}
