package compile

import "github.com/gokernel/gokernel/internal/format"

func (c *compilation) fused() []*variant              { return nil }
func (c *compilation) fills(v *variant) []format.Fill { return nil }
