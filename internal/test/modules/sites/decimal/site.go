// Package decimal calls `Mul`, `Round` and `IntPart` on the host's `Decimal`.
package decimal

import "github.com/shopspring/decimal"

var Inputs = []decimal.Decimal{decimal.New(1999, -2), decimal.New(-5, -3), decimal.RequireFromString("123456789012.3456789012345"), {}}

//gokernel:foreach
func Site(price decimal.Decimal) int64 { return price.Mul(decimal.New(119, 0)).Round(0).IntPart() }
