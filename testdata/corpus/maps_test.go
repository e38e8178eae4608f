package corpus

import "testing"

func TestOwnMaps(t *testing.T) { cases{inGo: mapCase, launch: launchOwnMaps}.run(t) }
