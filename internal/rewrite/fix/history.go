package fix

import "cmp"

// A site that gained nothing is tried again once other gains have raised its share of
// a benchmark by this factor. The same saving is then that much easier to measure. A
// factor near 1 would retry sites for the mere noise between two profiles.
const retryFactor = 2.5

// A history remembers what was tried and not kept, so that the search ends, and so
// that the report can give a reason for each.
type history struct {
	attempts map[siteID]*attempt
	dropped  map[edit]Rewrite // from the patch; these are never tried again
}

// An attempt is the latest try at a site.
type attempt struct {
	on       *version // nil if the site's rule refused it, so that nothing was tried
	share    float64  // that the site then had of its hottest benchmark
	rejected []Rewrite
	// mayRetry says that no measurement speaks against the site: its rule refused it, or
	// it lost to a rewrite of another site. It is tried as soon as it has a candidate.
	mayRetry bool
}

// isWorthTrying reports whether a site that has candidates should be tried in a version.
func (h *history) isWorthTrying(s hotSite, v *version) bool {
	last := h.attempts[s.id]
	if last == nil || last.mayRetry {
		return true
	}
	return last.on != v && s.benchmarkShare >= retryFactor*max(last.share, hotShare)
}

func (h *history) wasTried(id siteID) bool { return h.attempts[id] != nil && h.attempts[id].on != nil }

func (h *history) wasDropped(e edit) bool {
	_, dropped := h.dropped[e]
	return dropped
}

// noteRefusal records that no rule can rewrite a site safely, unless more is known of it.
func (h *history) noteRefusal(s hotSite, rewrite Rewrite) {
	if h.attempts[s.id] == nil {
		rewrite.Reason, rewrite.Share = "not safe: "+s.Refusal, s.share
		h.attempts[s.id] = &attempt{rejected: []Rewrite{rewrite}, mayRetry: true}
	}
}

// noteAttempt replaces what is known of a site.
func (h *history) noteAttempt(s hotSite, on *version) {
	h.attempts[s.id] = &attempt{on: on, share: s.benchmarkShare}
}

// noteLoss adds to the latest attempt at a site.
func (h *history) noteLoss(l loss) {
	last := h.attempts[l.site]
	last.rejected = append(last.rejected, l.rewrite)
	last.mayRetry = last.mayRetry || l.toAnotherSite
}

// forget has a site tried afresh, with the candidates that have not been dropped.
func (h *history) forget(id siteID) { delete(h.attempts, id) }

// rejected returns the report's entries for what a version lacks.
func (h *history) rejected(final *version) []Rewrite {
	rejected := []Rewrite{}
	for e, rewrite := range h.dropped {
		// At the time limit an older patch may stand, which still has the edit.
		if !final.has(e) {
			rejected = append(rejected, rewrite)
		}
	}
	for _, last := range h.attempts {
		rejected = append(rejected, last.rejected...)
	}
	return rejected
}

func inSourceOrder(a, b Rewrite) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Title, b.Title))
}
