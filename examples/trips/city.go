package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

type point struct{ x, y float64 }

// A polygon's edges are those of its outline and of its holes.
type polygon struct {
	low, high   point // corners of a box around it
	first, last int   // among the city's edges
	zone        int
}

// A city is zones, each of which is some polygons. Zone 0 is all that lies outside them.
type city struct {
	polygons []polygon
	edges    [][2]point // the lower end first, so that neighbours round their common border alike
}

const outside = "(outside)"

// zoneAt returns the zone of the first polygon that holds p.
func (c *city) zoneAt(p point) int {
	for i := c.nextBox(0, p); i < len(c.polygons); i = c.nextBox(i+1, p) {
		if g := &c.polygons[i]; encloses(c.edges[g.first:g.last], p) {
			return g.zone
		}
	}
	return 0
}

// nextBox returns the first polygon from i on whose box holds p, or their number.
func (c *city) nextBox(i int, p point) int {
	for ; i < len(c.polygons); i++ {
		if g := &c.polygons[i]; g.low.x <= p.x && p.x <= g.high.x && g.low.y <= p.y && p.y <= g.high.y {
			break
		}
	}
	return i
}

// encloses counts the edges to the east of p. The conversions keep Go from fusing, as it would on some processors.
func encloses(edges [][2]point, p point) (inside bool) {
	for i := range edges {
		a, b := &edges[i][0], &edges[i][1]
		if a.y <= p.y && p.y < b.y && float64((p.x-a.x)*(b.y-a.y)) < float64((b.x-a.x)*(p.y-a.y)) {
			inside = !inside
		}
	}
	return inside
}

// The part of GeoJSON that zones need.
type (
	collection struct {
		Type     string    `json:"type"`
		Features []feature `json:"features"`
	}
	feature struct {
		Type       string `json:"type"`
		Properties struct {
			Name string `json:"name"`
		} `json:"properties"`
		Geometry struct {
			Type        string          `json:"type"`
			Coordinates json.RawMessage `json:"coordinates"`
		} `json:"geometry"`
	}
	rings = [][][]*float64 // a null must not pass for 0
)

const byteOrderMark = "\uFEFF"

// parseCity reads a FeatureCollection, and also returns the zones' names. Features with one name are one zone.
func parseCity(text string) (c city, names []string, err error) {
	var file collection
	if err := json.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &file); err != nil {
		return c, nil, fmt.Errorf("it is not GeoJSON in UTF-8: %w", err)
	}
	if len(file.Features) == 0 {
		return c, nil, errors.New("it is not a FeatureCollection with any features")
	}
	names = []string{outside}
	for i, f := range file.Features {
		if !slices.Contains(names, f.Properties.Name) {
			names = append(names, f.Properties.Name)
		}
		if err := c.addFeature(f, slices.Index(names, f.Properties.Name)); err != nil {
			return c, nil, fmt.Errorf("feature %d: %w", i+1, err)
		}
	}
	return c, names, nil
}

func (c *city) addFeature(f feature, zone int) (err error) {
	parts := make([]rings, 1)
	switch {
	case f.Properties.Name == "":
		err = errors.New(`it has no property "name"`)
	case f.Geometry.Type == "Polygon":
		err = json.Unmarshal(f.Geometry.Coordinates, &parts[0])
	case f.Geometry.Type == "MultiPolygon":
		err = json.Unmarshal(f.Geometry.Coordinates, &parts)
	default:
		err = fmt.Errorf("its geometry is %q, and must be a Polygon or a MultiPolygon", f.Geometry.Type)
	}
	for i := 0; i < len(parts) && err == nil; i++ {
		err = c.addPolygon(parts[i], zone)
	}
	return err
}

func (c *city) addPolygon(all rings, zone int) error {
	g := polygon{low: point{180, 90}, high: point{-180, -90}, first: len(c.edges), zone: zone}
	for _, ring := range all {
		if i := slices.IndexFunc(ring, notInDegrees); i >= 0 {
			return fmt.Errorf("point %d of a ring is not a longitude and a latitude, in degrees", i+1)
		}
		for i, from := range ring {
			to := ring[(i+1)%len(ring)]
			a, b := point{*from[0], *from[1]}, point{*to[0], *to[1]}
			g.low, g.high = point{min(g.low.x, a.x), min(g.low.y, a.y)}, point{max(g.high.x, a.x), max(g.high.y, a.y)}
			if a.y > b.y {
				a, b = b, a
			}
			c.edges = append(c.edges, [2]point{a, b})
		}
	}
	g.last = len(c.edges)
	c.polygons = append(c.polygons, g)
	return nil
}

func notInDegrees(p []*float64) bool {
	return len(p) < 2 || p[0] == nil || p[1] == nil || math.Abs(*p[0]) > 180 || math.Abs(*p[1]) > 90
}
