package other

import (
	"os"
	"sync/atomic"
	"unsafe"
)

// Each of these variables is written by a longer way than the watch can count.
var nearAndFar, distant, published, stored, recast int

type holder struct {
	next *holder
	held *int
}

var (
	twoWays = holder{&holder{held: &nearAndFar}, &nearAndFar}
	longWay = &holder{next: &holder{next: &holder{next: &holder{next: &holder{held: &distant}}}}}
	current atomic.Pointer[holder]
	latest  atomic.Value
)

func init() { current.Store(&holder{held: &published}) }
func init() { latest.Store(&holder{held: &stored}) }

// SetNearAndFar takes the longer of two ways.
func SetNearAndFar() { *twoWays.next.held = 1 }

// SetDistant follows a long list.
func SetDistant() { *longWay.next.next.next.next.held = 1 }

// SetPublished goes through an atomic.Pointer.
func SetPublished() { *current.Load().held = 1 }

// SetStored goes through an atomic.Value.
func SetStored() { *latest.Load().(*holder).held = 1 }

// SetRecast goes through an unsafe.Pointer.
func SetRecast() {
	h := holder{held: &recast}
	*(*[2]*int)(unsafe.Pointer(&h))[1] = 1
}

// NearAndFar reads its variable.
func NearAndFar() int { return nearAndFar }

// Distant reads its variable.
func Distant() int { return distant }

// Published reads its variable.
func Published() int { return published }

// Stored reads its variable.
func Stored() int { return stored }

// Recast reads its variable.
func Recast() int { return recast }

// Only code that cannot run at generation leaves pointers to these.
var (
	chosen, picked int
	choice, pick   *int
)

func init() {
	if os.Getenv("CHOICE") == "" {
		choice = &chosen
	}
}

func init() {
	if p := pointToPicked(); os.Getenv("PICK") == "" {
		pick = p
	}
}

func pointToPicked() *int { return &picked }

// SetChoices writes both.
func SetChoices() { *choice, *pick = 1, 2 }

// Chosen reads its variable.
func Chosen() int { return chosen }

// Picked reads its variable.
func Picked() int { return picked }
