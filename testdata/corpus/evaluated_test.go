package corpus

import "testing"

func TestEvaluated(t *testing.T) {
	cases{inGo: evaluatedCase, launch: launchEvaluated, panics: true}.run(t)
}
