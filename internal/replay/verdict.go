package replay

import (
	"maps"
	"slices"
)

type verdict string

const (
	stable      verdict = "stable"
	order       verdict = "order"
	membership  verdict = "membership"
	content     verdict = "content"
	environment verdict = "environment"
	failed      verdict = "error"
)

func worse(a, b verdict) verdict {
	scale := []verdict{stable, order, membership, content}
	return scale[max(slices.Index(scale, a), slices.Index(scale, b))]
}

func under(runs []run, s setting) []*Result {
	var results []*Result
	for _, r := range runs {
		if r.setting == s {
			results = append(results, r.result)
		}
	}
	return results
}

// blame returns a run that differs from the first, if the runs in each environment all agree.
func blame(runs []run) (odd run, ok bool) {
	for _, s := range settings {
		if len(slices.Compact(under(runs, s))) > 1 {
			return run{}, false
		}
	}
	i := slices.IndexFunc(runs, func(r run) bool { return r.result != runs[0].result })
	return runs[max(i, 0)], i >= 0
}

// classifyAll says how runs differ, apart from what the environment does to them.
func classifyAll(runs []run) verdict {
	within := stable
	for _, s := range settings {
		within = worse(within, classify(under(runs, s)))
	}
	if within == order {
		return order
	}
	all := make([]*Result, len(runs))
	for i, r := range runs {
		all[i] = r.result
	}
	return classify(all)
}

// classify says how the results of successive runs differ.
func classify(results []*Result) verdict {
	v := stable
	names := map[string]bool{}
	for _, r := range results {
		if r.status != results[0].status {
			return content
		}
		for _, p := range r.parts {
			names[p.name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		var sketches []*sketch
		var first *part
		differs := false
		for _, r := range results {
			p := r.part(name)
			if p == nil {
				v = worse(v, membership)
				continue
			}
			if first == nil {
				first = p
			}
			sketches, differs = append(sketches, p.sketch), differs || p.sum != first.sum
		}
		if differs {
			v = worse(v, classifySketches(sketches))
		}
	}
	return v
}

// classifySketches tells apart the ways in which outputs differ.
//
// A line that has changed is also one that has gone and one that has come. What
// sets membership apart is that the items are drawn from one pool: one that is
// missing comes back, whereas a time or a random number does not.
func classifySketches(sketches []*sketch) verdict {
	first := sketches[0]
	all := func(test func(*sketch) bool) bool {
		return !slices.ContainsFunc(sketches, func(s *sketch) bool { return !test(s) })
	}
	switch {
	case !all(func(s *sketch) bool { return !s.isBinary && s.isJSON == first.isJSON }):
		return content
	case all(func(s *sketch) bool { return s.unordered == first.unordered }):
		return order
	case !first.isJSON && all(func(s *sketch) bool { return s.labels == first.labels }), // "sum: 12" against "sum: 34"
		!first.isJSON && all(func(s *sketch) bool { return s.items == 1 }):
		return content
	}

	type item struct {
		index uint16
		bucket
	}
	type history struct {
		runs, last int
		returned   bool
	}
	items := map[item]history{}
	for i, s := range sketches {
		for index, b := range s.buckets {
			h := items[item{index, b}]
			items[item{index, b}] = history{h.runs + 1, i, h.returned || h.runs > 0 && h.last < i-1}
		}
	}
	varying, returned := 0, 0
	for _, h := range items {
		// An item that is nearly always there may only have shared its bucket once.
		weight := min(h.runs, len(sketches)-h.runs)
		if varying += weight; h.returned {
			returned += weight
		}
	}
	sameSize := all(func(s *sketch) bool { return s.items == first.items })
	if varying > 0 && (returned*10 >= varying || !sameSize && all(first.nests)) {
		return membership
	}
	return content
}

// nests reports whether the items of one sketch are all in the other.
func (s *sketch) nests(o *sketch) bool {
	if s.items > o.items {
		s, o = o, s
	}
	for index, b := range s.buckets {
		if other := o.buckets[index]; other != b && other.count <= b.count {
			return false
		}
	}
	return true
}
