package corpus

import "testing"

func TestExactMath(t *testing.T) { cases{inGo: exactCase, launch: launchExactly}.run(t) }
