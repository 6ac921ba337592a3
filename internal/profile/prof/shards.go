package prof

import (
	"cmp"
	"sync"
)

// leastShard is the fewest samples that are worth a processor of their own.
const leastShard = 10_000

// samples decodes a file's samples, on several processors if it is large and
// the only one. Stacks that two of them share are then stored twice, since
// joining them would take as long as was saved. No view can tell.
func (d *decoder) samples(all *section) error {
	parts := all.split(min(d.processors, all.count/leastShard))
	shards, errs := []*decoder{d}, make([]error, len(parts))
	for range parts[1:] {
		shards = append(shards, d.shard())
	}
	d.b.makeRoom(all.count)
	decode := func(i int) {
		shards[i].resetShortcuts(parts[i].count)
		shards[i].b.expect(parts[i].count)
		errs[i] = parts[i].each("sample", shards[i].sample)
	}
	var group sync.WaitGroup
	for i := 1; i < len(shards); i++ {
		group.Go(func() { decode(i) })
	}
	decode(0)
	group.Wait()
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for _, shard := range shards[1:] {
		if d.frames += shard.frames; d.frames > d.frameLimit {
			return tooManyFrames(d.frameLimit)
		}
		d.leaf = cmp.Or(d.leaf, shard.leaf)
		d.b.graft(shard.b)
	}
	return nil
}

// shard returns a decoder that reads d's symbols, and has stacks, labels and
// samples of its own.
func (d *decoder) shard() *decoder {
	b := newBuilder()
	b.header = d.b.header
	b.strings, b.functions, b.locations, b.lines = d.b.strings, d.b.functions, d.b.locations, d.b.lines
	return &decoder{b: b, frameLimit: d.frameLimit, columns: d.columns, stringIDs: d.stringIDs, locationIDs: d.locationIDs, mostLines: d.mostLines}
}

// graft appends a shard's stacks and samples.
func (b *builder) graft(shard *builder) {
	offset := stackID(len(b.tree.stacks) - 1)
	moved := func(id stackID) stackID {
		if id == 0 {
			return 0
		}
		return id + offset
	}
	for _, s := range shard.tree.stacks[1:] {
		b.tree.stacks = append(b.tree.stacks, stack{moved(s.caller), s.leaf})
	}
	labels := make([]listID, len(shard.labels.ends))
	for id := range labels {
		labels[id] = b.labelList(shard.labels.at(listID(id)))
	}
	for _, s := range shard.samples {
		b.samples = append(b.samples, sample{moved(s.stack), labels[s.labels]})
	}
	b.values = append(b.values, shard.values...)
}
