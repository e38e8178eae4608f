package corpus

import "testing"

func TestUnreadText(t *testing.T) { cases{inGo: unreadCase, launch: launchUnreadTexts}.run(t) }
func TestText(t *testing.T)       { cases{inGo: textCase, launch: launchFormattedTexts}.run(t) }
