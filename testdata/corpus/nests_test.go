package corpus

import "testing"

func TestNests(t *testing.T) {
	images, rows := []teamSize{{3, 1, 70, 3}, {67, 1, 131, 2}}, []teamSize{{3, 1, 70, 0}, {67, 1, 19, 0}}
	for _, c := range []teamCase{
		{"split", "markImage", launchMarkImage, images},
		{"staged", "markImage", launchMarkImage, images},
		{"staged", "hashImageBackwards", launchHashImageBackwards, images},
		{"split", "sumNeighbours", launchSumNeighbours, rows},
		{"staged", "sumNeighbours", launchSumNeighbours, rows},
		{"split", "lookUpParity", launchLookUpParity, []teamSize{{4, 1, 37, 2}, {2, 1, 33000, 2}}}, // the last takes several passes
		{"tiled", "oneSidedSums", launchOneSidedSums, []teamSize{{19, 3, 18, 0}, {3, 67, 17, 0}}},
		{"tiled", "bestAngle", launchBestAngle, []teamSize{{5, 1, 17, 35}, {131, 1, 3, 3}}},
	} {
		c.run(t)
	}
}
