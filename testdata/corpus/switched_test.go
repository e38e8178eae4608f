package corpus

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

type sour struct{}

func (sour) Taste() int { return 7 }

func TestSwitchesThatFoldAway(t *testing.T) {
	one, out := runtime.Range(1), make([]int, 1)
	weighs := hooks{weigh: func(int8, int16) int { return 7 }}
	notes := hooks{note: func(int16, int8) { out[0] = 7 }}
	for name, c := range map[string]struct {
		launch         func(*runtime.Queue, hooks)
		known, unknown hooks
	}{
		"pointer": {func(q *runtime.Queue, h hooks) { launchWeighIfHooked(q, one, out, &h) }, hooks{}, weighs},
		"value":   {func(q *runtime.Queue, h hooks) { launchWeighByValue(q, one, out, h) }, notes, weighs},
		"list":    {func(q *runtime.Queue, h hooks) { launchWeighFarHooks(q, one, out, &hooks{next: &h}) }, hooks{}, weighs},
		"map":     {func(q *runtime.Queue, h hooks) { launchWeighNamedHooks(q, one, out, map[string][]hooks{"a": {h}}) }, hooks{}, weighs},
		"held":    {func(q *runtime.Queue, h hooks) { launchWeighHeldHooks(q, one, out, &hooks{held: h}) }, hooks{}, weighs},
		"no-op":   {func(q *runtime.Queue, h hooks) { launchNoteIfHooked(q, one, out, &h) }, hooks{note: ignoreNote}, notes},
		"assert":  {func(q *runtime.Queue, h hooks) { launchTasteIfPossible(q, one, out, &h) }, hooks{held: "text"}, hooks{held: sour{}}},
		"beside":  {func(q *runtime.Queue, h hooks) { launchWeighBesideNote(q, one, out, []hooks{h}) }, notes, weighs},
	} {
		t.Run(name, func(t *testing.T) {
			q := open(t)
			out[0] = 0
			c.launch(q, c.known)
			if wait(t, q); out[0] != 5 {
				t.Errorf("with what is listed: got %d", out[0])
			}
			out[0] = 0
			c.launch(q, c.unknown)
			err := q.Wait(t.Context())
			if q.Device().Kind() == runtime.Go {
				if err != nil || out[0] != 7 {
					t.Errorf("got %d and %v", out[0], err)
				}
			} else if err == nil || !strings.Contains(err.Error(), " holds ") || out[0] != 0 {
				t.Errorf("got %d and %v; want an error that says what an argument holds", out[0], err)
			}
		})
	}
}
