// Package channel asks about channels that are only ever closed.
package channel

// Closed reports whether c is closed. A nil one never is.
func Closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
