package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The sample city is a square of zones with wavy borders. Its 256 zones have 64 corners each.
const (
	sampleSide   = 16
	sampleBorder = 16 // edges in each of a zone's four
	sampleWidth  = 0.32
)

var (
	sampleCorner  = point{-74.1, 40.6}
	sampleVendors = []string{"Checker", "Green Line", "Metro", "Yellow"}
)

// samplePlace maps the unit square onto the city.
func samplePlace(u, v float64) []float64 {
	const waves, height = 5.3 * sampleSide, 0.15 / sampleSide
	return []float64{
		sampleCorner.x + sampleWidth*(u+height*math.Sin(waves*v)),
		sampleCorner.y + sampleWidth*(v+height*math.Sin(waves*u)),
	}
}

func sampleZones() (string, error) {
	file := collection{Type: "FeatureCollection", Features: make([]feature, sampleSide*sampleSide)}
	for i := range file.Features {
		const steps = sampleSide * sampleBorder
		x, y, dx, dy := i%sampleSide*sampleBorder, i/sampleSide*sampleBorder, 1, 0
		var ring [][]float64
		for corner := range 4*sampleBorder + 1 {
			ring = append(ring, samplePlace(float64(x)/steps, float64(y)/steps))
			if x, y = x+dx, y+dy; (corner+1)%sampleBorder == 0 {
				dx, dy = -dy, dx
			}
		}
		f := &file.Features[i]
		f.Type, f.Properties.Name, f.Geometry.Type = "Feature", fmt.Sprintf("%c%d", 'A'+i%sampleSide, 1+i/sampleSide), "Polygon"
		var err error
		if f.Geometry.Coordinates, err = json.Marshal([][][]float64{ring}); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(file)
	return string(text), err
}

// sampleTrips returns a file of that many trips, most of them near the middle of the city.
func sampleTrips(n int) string {
	const part = 1 << 18
	parts := make([]string, (n+part-1)/part)
	var group sync.WaitGroup
	for i := range parts {
		group.Go(func() {
			var text []byte
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for id := i * part; id < min((i+1)*part, n); id++ {
				text = appendTrip(text, id, random)
			}
			parts[i] = string(text)
		})
	}
	group.Wait()
	return strings.Join(append([]string{"id,vendor,time,longitude,latitude,passengers,fare\n"}, parts...), "")
}

func appendTrip(text []byte, id int, random *rand.Rand) []byte {
	const month = 31 * 24 * 60 * 60
	when := time.Date(2024, time.March, 1, 0, 0, random.IntN(month), 0, time.UTC)
	text = append(strconv.AppendInt(text, int64(id), 10), ',')
	text = append(append(text, sampleVendors[random.IntN(len(sampleVendors))]...), ',')
	text = append(when.AppendFormat(text, time.DateTime), ',')
	for _, corner := range []float64{sampleCorner.x, sampleCorner.y} {
		text = append(strconv.AppendFloat(text, corner+sampleWidth*(0.5+0.2*random.NormFloat64()), 'f', 6, 64), ',')
	}
	text = append(text, byte('1'+random.IntN(6)), ',')
	return append(strconv.AppendFloat(text, 3+15*random.ExpFloat64(), 'f', 2, 64), '\n')
}
