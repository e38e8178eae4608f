package corpus

import "testing"

func TestUnreadText(t *testing.T)  { cases{inGo: unreadCase, launch: launchUnreadTexts}.run(t) }
func TestVerbText(t *testing.T)    { cases{inGo: verbCase, launch: launchVerbTexts}.run(t) }
func TestOperandText(t *testing.T) { cases{inGo: operandCase, launch: launchOperandTexts}.run(t) }
func TestSplicedText(t *testing.T) { cases{inGo: splicedCase, launch: launchSplicedTexts}.run(t) }
func TestPrinterText(t *testing.T) { cases{inGo: printerCase, launch: launchPrinterTexts}.run(t) }
