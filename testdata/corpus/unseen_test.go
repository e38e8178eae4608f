package corpus

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestLocksHeldFromTheStart(t *testing.T) {
	beside(t, func(q *runtime.Queue) [][3]bool {
		out := make([][3]bool, 2)
		launchTriesHeldLocks(q, runtime.Range(2), out)
		return out
	})
}

// The host's String method runs, or the launch fails.
func TestUnreadTextOfTheHost(t *testing.T) {
	one, out := runtime.Range(1), make([]bool, 1)
	for name, launch := range map[string]func(*runtime.Queue, printTally){
		"any":      func(q *runtime.Queue, v printTally) { launchDropsTextOfAny(q, one, v, out) },
		"stringer": func(q *runtime.Queue, v printTally) { launchDropsTextOfStringer(q, one, v, out) },
		"element":  func(q *runtime.Queue, v printTally) { launchDropsTextOfParts(q, one, []any{nil, v}, nil, nil, out) },
		"field": func(q *runtime.Queue, v printTally) {
			launchDropsTextOfParts(q, one, nil, &struct{ V any }{v}, nil, out)
		},
		"list":      func(q *runtime.Queue, v printTally) { launchDropsTextOfList(q, one, []any{v}, out) },
		"variable":  func(q *runtime.Queue, v printTally) { PrintLabel = v; launchDropsTextOfVariable(q, one, out) },
		"reflected": func(q *runtime.Queue, v printTally) { launchDropsTextOfReflected(q, one, v, out) },
		"wrapped":   func(q *runtime.Queue, v printTally) { launchDropsTextOfParts(q, one, nil, nil, v, out) },
	} {
		q, n := open(t), new(0)
		launch(q, printTally{n})
		if err := q.Wait(t.Context()); err == nil && *n != 1 || err != nil && !strings.Contains(err.Error(), "printTally") {
			t.Errorf("%s: got %d calls and %v", name, *n, err)
		}
	}
}

// Fmt calls no method of what an unexported field holds, so that may be of any type.
func TestUnreadTextOfUnexportedFields(t *testing.T) {
	beside(t, func(q *runtime.Queue) []bool {
		out := make([]bool, 1)
		launchDropsTextOfUnexported(q, runtime.Range(1), &printOptions{extra: printTally{}}, out)
		return out
	})
}
