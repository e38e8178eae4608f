package refused

import (
	"fmt"
	"reflect"

	"refused/failures"
	"refused/other"
	"refused/views/called"
	"refused/views/cast"
	"refused/views/direct"
	"refused/views/header"
	"refused/views/reader"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func readsErrorsThatChange(it kernel.Item, out []int) {
	out[0] = failures.Last()    // want `failures.last.*failures.Note`
	out[1] = failures.Decoded() // want `failures.decoded.*failures.Decode`
	out[2] = failures.Visited() // want `failures.visited.*failures.Visit`
	out[3] = failures.Cause()   // want `failures.cause.*failures.NoteCause`
	out[4] = failures.Counted() // want `failures.counted.*failures.Count may change it`
	out[5] = failures.Limit() + failures.Reported()
	out[6] = failures.Loaded()  // want `failures.errDecoded.*failures.Load`
	out[7] = failures.Retries() // want `failures.errRetry.*failures.Retry may change it`
}

//gokernel:kernel
func readsStringsThatChange(it kernel.Item, out []int) {
	out[0] = direct.Name()   // want `direct.name.*direct.Spoil`
	out[2] = called.Name()   // want `called.name.*writes to a string`
	out[3] = cast.Name()     // want `cast.name.*writes to a string`
	out[4] = header.Name()   // want `header.name.*writes to a string`
	out[5] = reader.Shared() // want `reader.shared.*reader.Set may change it`
	out[6] = direct.Literal() + direct.Table() + reader.Name()
	out[1] = direct.Message() // want `direct.errName.*direct.Spoil`
}

//gokernel:kernel
func readsATypeName(it kernel.Item, out []int) {
	out[0] = other.ShortType() // want `other.shortType.*need reflection`
}

//gokernel:kernel
func printsAReflectedValue(it kernel.Item, out []byte, n int) {
	copy(out, fmt.Sprint(reflect.ValueOf(n))) // want `cannot print a reflect.Value`
}

//gokernel:kernel
func namesALocalOfAGeneric(it kernel.Item, out []byte) { copy(out, localName[int]()) }

func localName[T any]() string {
	type local int
	return reflect.TypeOf(local(0)).Name() // want `cannot spell the type .*local`
}
