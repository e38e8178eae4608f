package software

import (
	"strings"

	"github.com/gokernel/gokernel/internal/format"
)

// A 64-bit atomic operation is one on each half of the word. No item waits for another, so none can hang a GPU whose
// threads run in lockstep. Operations of one kind commute, so the word is right once all have ended. An old value is
// right only while no item changes the upper half, and the translator guards those that are used with w_carries.
const halvesCode = `$type $name(volatile $space $type* p, $type v)
{
	volatile $space uint* word = (volatile $space uint*)p;
	uint low = atomic_$op(word, (uint)v), upper = $upper >> 32;
	return upsample(upper == $neutral ? word[1] : atomic_$op(word + 1, upper), low);
}
`

func halves() []format.Section {
	list := []format.Section{{Name: "w_carries", Code: "#define w_carries(old, v) (((ulong)(uint)(old) + (ulong)(v)) >> 32 != 0)\n"}}
	for _, op := range []struct{ name, upper, neutral string }{
		{"add", "(low + (ulong)v)", "0"}, {"and", "(ulong)v", "UINT_MAX"}, {"or", "(ulong)v", "0"}, {"xor", "(ulong)v", "0"},
	} {
		for _, space := range []string{"global", "local"} {
			for _, t := range []string{"long", "ulong"} {
				name := "w_" + op.name + "_" + space + "_" + t
				fill := strings.NewReplacer("$name", name, "$type", t, "$space", space, "$op", op.name, "$upper", op.upper, "$neutral", op.neutral)
				list = append(list, format.Section{Name: name, Code: fill.Replace(halvesCode)})
			}
		}
	}
	return list
}
