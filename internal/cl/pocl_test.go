package cl

import (
	"errors"
	"os"
	"testing"
)

func TestPoCLsMethodFollowsItsVersion(t *testing.T) {
	for version, want := range map[string]string{
		"OpenCL 1.2 pocl 1.6, None+Asserts, LLVM 9.0.1": "loopvec",
		"OpenCL 3.0 PoCL 3.1+debian  Linux, None":       "loopvec",
		"OpenCL 3.0 PoCL 5.0+debian  Linux, None":       "loopvec",
		"OpenCL 3.0 PoCL 7.1  Linux, Release":           "cbs",
		"OpenCL 3.1 PoCL 10.0-pre main-0":               "cbs",
		"OpenCL 3.0 CUDA 13.0.84":                       "loopvec",
		"":                                              "loopvec",
	} {
		t.Setenv(poclMethod, "repl")
		if err := errors.Join(configurePoCL(), AdaptToPoCL(version)); err != nil || os.Getenv(poclMethod) != want {
			t.Errorf("%q: got %q and %v, want %q", version, os.Getenv(poclMethod), err, want)
		}
	}
}
