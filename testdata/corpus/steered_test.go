package corpus

import "testing"

func TestSteered(t *testing.T) {
	Bias = 40
	cases{inGo: steeredCase, launch: launchSteered}.run(t)
}
