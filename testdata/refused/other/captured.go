package other

import "sync"

// Each of these keeps a sync.Once in a closure, and has one more way to change what that fills.
var (
	writtenByCaller = func() func() *int {
		var once sync.Once
		var p *int
		return func() *int { once.Do(func() { p = new(1) }); return p }
	}()
	handedOut = func() func() *int {
		var once sync.Once
		var p *int
		return func() *int { once.Do(func() { p = new(1) }); return p }
	}()
	filledAgain = func() func(bool) int {
		var once sync.Once
		var n int
		fill := func() { n++ }
		return func(again bool) int {
			if once.Do(fill); again {
				fill()
			}
			return n
		}
	}()
	filledByArgument = func() func(int) int {
		var once sync.Once
		var n int
		return func(first int) int { once.Do(func() { n = first }); return n }
	}()
	startedOver, startOver = func() (func() int, func()) {
		var once sync.Once
		var n int
		return func() int { once.Do(func() { n++ }); return n }, func() { once = sync.Once{} }
	}()
)

func WriteThroughClosure()        { *writtenByCaller() = 2 }
func HandOutClosure() func() *int { return handedOut }
func StartOver()                  { startOver() }

func WrittenByCaller() int       { return *writtenByCaller() }
func HandedOut() int             { return *handedOut() }
func FilledAgain(again bool) int { return filledAgain(again) }
func FilledByArgument(n int) int { return filledByArgument(n) }
func StartedOver() int           { return startedOver() }
