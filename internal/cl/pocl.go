package cl

import "os"

// configurePoCL sets what no build option controls. It does so before any driver is loaded, since C's getenv takes no
// lock.
func configurePoCL() error {
	// Version 7 computes some values again after a barrier, where older ones save them, and gets wrong results.
	if err := os.Setenv("POCL_PREGION_VALUE_REMAT", "0"); err != nil {
		return err
	}
	// By default, PoCL compiles a group of one or two items as copies of the kernel's code, and aborts the process on
	// many kernels with barriers. So it runs every group as a loop over its items, unless the user has chosen.
	const threshold = "POCL_FULL_REPLICATION_THRESHOLD"
	if _, set := os.LookupEnv(threshold); set {
		return nil
	}
	return os.Setenv(threshold, "0")
}
