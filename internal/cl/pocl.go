package cl

import "os"

// configurePoCL has PoCL run every group as a loop over its items, unless the user has chosen. By default, it compiles
// a group of one or two items as copies of the kernel's code, and aborts the process on many kernels with barriers.
// No build option controls that. The variable is set before any driver is loaded, since C's getenv takes no lock.
func configurePoCL() error {
	const threshold = "POCL_FULL_REPLICATION_THRESHOLD"
	if _, set := os.LookupEnv(threshold); set {
		return nil
	}
	return os.Setenv(threshold, "0")
}
