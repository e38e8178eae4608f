// Package geohash calls `EncodeWithPrecision`.
package geohash

import "github.com/mmcloughlin/geohash"

var Inputs = [][2]float64{{51.5074, -0.1278}, {-33.8688, 151.2093}, {35.6762, 139.6503}, {0.5, 0.25}, {-77.85, 166.67}}

//gokernel:foreach
func Site(place [2]float64) string { return geohash.EncodeWithPrecision(place[0], place[1], 9) }
