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

var (
	sometimesFilled = func() func(bool) int {
		var once sync.Once
		var n int
		return func(fill bool) int {
			if fill {
				once.Do(func() { n = 2 })
			}
			return n
		}
	}()

	pointedTo        [2]int
	fillThroughAlias = func() func() {
		p := &pointedTo
		var once sync.Once
		return func() { once.Do(func() { p[0] = 99 }) }
	}()

	digits = func() (gets [2]func() int) {
		n := 0
		for i := range gets {
			var once sync.Once
			gets[i] = func() int { once.Do(func() { n = n*10 + i + 1 }); return n }
		}
		return gets
	}()

	bothWrite, oneReads = new(twoOnces), new(twoOnces)
)

func FillThroughAlias() { fillThroughAlias() }

func SometimesFilled() int { return sometimesFilled(false) }
func PointedTo() int       { return pointedTo[0] }
func Digit(i int) int      { return digits[i]() }

// What these give depends on which of two onces has run first.
type twoOnces struct {
	first, second, third sync.Once
	n, copied            int
}

func (t *twoOnces) one() int  { t.first.Do(func() { t.n = 1 }); return t.n }
func (t *twoOnces) two() int  { t.second.Do(func() { t.n = 2 }); return t.n }
func (t *twoOnces) copy() int { t.third.Do(func() { t.copied = t.n }); return t.copied }

func BothWrite() int { return bothWrite.one() + bothWrite.two() }
func OneReads() int  { return oneReads.copy() + oneReads.one() }
