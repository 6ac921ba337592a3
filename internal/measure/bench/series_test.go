package bench

import "testing"

func TestASeriesWithAGapInItsAlignmentsHasNoOutlier(t *testing.T) {
	s := series{0: {0.01, 0.02}, 2: {0.01, 0.02}, 3: {0.5, 0.51}}
	if alignment, _ := s.outlier(); alignment != noAlignment {
		t.Errorf("alignment %d is an outlier", alignment)
	}
}
