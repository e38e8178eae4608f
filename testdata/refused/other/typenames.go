package other

import "fmt"

var shortType = fmt.Sprintf("%.2T", 1.5)

func ShortType() int { return int(shortType[0]) }
