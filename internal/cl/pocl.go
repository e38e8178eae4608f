package cl

import (
	"fmt"
	"os"
)

// poclMethod is the variable that says how PoCL makes a function for a whole group from the code of one item. No build
// option does. PoCL reads it at each build, and its cache goes by it.
const poclMethod = "POCL_WORK_GROUP_METHOD"

// configurePoCL has PoCL run every group as loops over its items. By default, it compiles a group of one or two as copies
// of the kernel's code, and aborts the process on many kernels with barriers.
//
// It must run before any driver is loaded: C's getenv takes no lock, and a new variable moves the others.
func configurePoCL() error { return os.Setenv(poclMethod, "loopvec") }

// AdaptToPoCL chooses continuations instead, for a platform of PoCL 7 or later. Its loops give some items a wrong value
// after a barrier, in some builds of one source and not in others, and abort on some kernels.
func AdaptToPoCL(platformVersion string) error {
	var standard string
	var major int
	if _, err := fmt.Sscanf(platformVersion, "OpenCL %s PoCL %d", &standard, &major); err == nil && major >= 7 {
		return os.Setenv(poclMethod, "cbs") // this replaces one pointer, which a thread in getenv survives
	}
	return nil
}
