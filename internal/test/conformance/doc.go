// Package conformance holds the tests that the translator is judged by: what it accepts computes what Go computes,
// and what it refuses gets a reason.
//
// The kernels are in testdata, at the module's root. Random ones come from the command internal/cmd/fuzz.
package conformance
