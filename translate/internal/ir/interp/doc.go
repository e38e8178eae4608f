// Package interp runs the IR, at any stage, as a device would.
//
// It is strict where a device is not: whatever C leaves undefined, and whatever a pass has promised, is checked, and
// ends the run with a [Trap]. So a pass that is wrong shows even where a driver would happen to give the right result.
//
// [Load] takes a copy of a function, which later passes cannot change. A [Machine] runs that for one thread or one
// group at a time. The items of a group run in order, each as far as its next barrier, so a run is deterministic.
// That would hide a missing barrier, so a data race in a team is a trap too.
//
// The package does not know what a kernel should compute. Package crosscheck compares it with Go.
package interp
