// Package colorful calls `Hsv` and `DistanceLab`.
package colorful

import "github.com/lucasb-eyer/go-colorful"

var Inputs = []float64{0, 45, 120, 200.5, 359}

//gokernel:foreach
func Site(hue float64) float64 {
	return colorful.Hsv(hue, 0.8, 0.9).DistanceLab(colorful.Color{R: 0.2, G: 0.4, B: 0.6})
}
