// Package mathgl calls `mgl32.LookAtV`, `Frustum`, `Mul4` and `TransformCoordinate`.
package mathgl

import "github.com/go-gl/mathgl/mgl32"

var Inputs = []mgl32.Vec3{{1, 2, 3}, {-0.5, 0.25, 8}, {0, 0, -1}}

//gokernel:foreach
func Site(p mgl32.Vec3) mgl32.Vec3 {
	view := mgl32.LookAtV(mgl32.Vec3{3, 4, 5}, mgl32.Vec3{}, mgl32.Vec3{0, 1, 0})
	return mgl32.TransformCoordinate(p, mgl32.Frustum(-1, 1, -1, 1, 0.5, 50).Mul4(view))
}
