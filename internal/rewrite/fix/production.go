package fix

import (
	"context"
	"fmt"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// readProduction finds the largest share that each of the original's sites has of a
// production profile.
func (p *profiler) readProduction(ctx context.Context) error {
	sites, err := p.editor.sites(ctx, p.original, p.profiledFiles()...)
	if err != nil {
		return err
	}
	for _, site := range sites {
		for _, taken := range p.production {
			p.productionShares[site.id] = max(p.productionShares[site.id], p.siteShare(taken, site))
		}
	}
	return nil
}

// productionShare returns a site's. Production never ran a site that edits have made,
// so that takes the share of the hottest edit in its function.
func (p *profiler) productionShare(id siteID, current *patch) float64 {
	share, isOriginal := p.productionShares[id]
	if isOriginal {
		return share
	}
	for e, record := range current.records {
		if e.site.function == id.function {
			share = max(share, record.rewrite.Share)
		}
	}
	return share
}

// whyUnmeasured says why a site of a function is hot in no benchmark. It says that none
// reaches the function only where coverage shows that.
func (p *profiler) whyUnmeasured(f function) string {
	noun := bench.NounFor(p.benchmarks)
	reason := "no " + noun + " reaches it"
	if areTests(p.benchmarks) {
		reason = "no test that could be repeated and chosen reaches it"
	}
	for _, b := range p.benchmarksRunning(f) {
		switch {
		case p.latest[b] == nil:
			return "time ran out before a " + noun + " was found that reaches it"
		case p.isTraced(b):
			return fmt.Sprintf("%s runs %s, but spends under %s here, too little to show a gain; "+
				"give it inputs like production's, or add a benchmark", b, f.name, unit.Percent(hotShare))
		default:
			reason = fmt.Sprintf("no %s spends %s here", noun, unit.Percent(hotShare)) // this one may run it
		}
	}
	return reason
}
