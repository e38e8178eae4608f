package corpus

import "testing"

func TestAsCompiled(t *testing.T) { cases{inGo: compiledCase, launch: launchAsCompiled}.run(t) }
