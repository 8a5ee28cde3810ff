package locate

import (
	"maps"
	"slices"

	"github.com/detvet/detvet/internal/pin"
	"github.com/detvet/detvet/internal/replay"
)

// refine makes the causes fit to show, once all are found.
func (s *search) refine() {
	s.doing = "confirming"
	s.restate()
	s.foldFeeders()
	for _, c := range s.causes {
		for i := range c.rules {
			c.paths = append(c.paths, s.findPath(c, i))
		}
		s.findTests(c)
	}
	for i := 0; s.runs < leastRuns && s.confirm(s.causes[i%len(s.causes)]); i++ {
	}
}

// restate shows each cause against the final base, in which the least fails.
// Loops that were all needed to mend a failure may each be enough to cause it.
func (s *search) restate() {
	var causes []*cause
	against := func(rules []pin.Rule) *cause {
		order := slices.Concat(s.base, rules)
		if !s.differs(order) {
			return nil
		}
		return &cause{rules: rules, orders: [2]pin.Order{s.base, order}, results: [2]*replay.Result{s.baseline, s.result(order)}}
	}
	for _, c := range s.causes {
		if len(s.base) == 1 || len(c.rules) == 0 {
			causes = append(causes, c)
			continue
		}
		var alone []*cause
		for _, rule := range c.rules {
			alone = append(alone, against([]pin.Rule{rule}))
		}
		if !slices.Contains(alone, nil) {
			causes = append(causes, alone...)
		} else if whole := against(c.rules); whole != nil {
			causes = append(causes, whole)
		} else {
			causes = append(causes, c)
		}
	}
	s.causes = causes
}

// foldFeeders takes the blame from a loop that only fills the map of another:
//
//	for _, n := range byName { set[n] = true } // a feeder
//	for n := range set { fmt.Println(n.name) }
//
// Pointers are pinned in the order of their insertion, so the first loop does
// change the result. But reversing both changes nothing.
func (s *search) foldFeeders() {
	first, reverse := s.base[0], nthSeed(1)
	byInsertion := func(c *cause) bool { return s.sites[c.rules[0].Sites.From].ByInsertion }
	for _, c := range slices.Clone(s.causes) {
		if len(c.rules) != 1 || !byInsertion(c) {
			continue
		}
		s.causes = slices.DeleteFunc(s.causes, func(feeder *cause) bool {
			if len(feeder.rules) != 1 || byInsertion(feeder) {
				return false
			}
			id, usual := feeder.rules[0].Sites.From, s.result(pin.Order{first})
			if s.result(pin.Order{first, reverse.At(id)}) == usual || s.result(pin.Order{first, reverse.At(id), reverse.At(c.rules[0].Sites.From)}) != usual {
				return false
			}
			c.feeders = append(c.feeders, id)
			return true
		})
	}
}

// findPath returns callers under which one loop of a cause matters. A helper
// that lists keys may have ten callers, of which one forgets to sort.
func (s *search) findPath(c *cause, loop int) pin.ID {
	paths := func() []pin.ID { return slices.Sorted(maps.Keys(s.sites[c.rules[loop].Sites.From].Paths)) }
	id, _ := s.bisect("callers", paths, pin.All.To, func(to pin.ID) bool {
		rules := slices.Clone(c.rules)
		rules[loop].Paths.To = to
		return s.result(slices.Concat(c.orders[0], rules)) != c.results[0]
	})
	return id
}

// findTests lists the tests that a cause breaks. A loop with several callers
// may serve several tests, which need not fail under the same order.
func (s *search) findTests(c *cause) {
	c.tests = changedTests(c.results[0], c.results[1])
	if len(c.tests) == 0 || len(c.rules) != 1 || len(s.sites[c.rules[0].Sites.From].Paths) < 2 {
		return
	}
	s.doing = "listing the tests that break"
	for n := 1; n <= laterOrders; n++ {
		order := append(slices.Clip(c.orders[0]), nthSeed(n).At(c.rules[0].Sites.From))
		result := s.result(order)
		if more := without(changedTests(c.results[0], result), c.tests); len(more) > 0 && s.run(order) == result {
			c.tests = append(c.tests, more...)
		}
	}
	slices.Sort(c.tests)
}

// changedTests returns the tests that fail in only one of two results.
func changedTests(a, b *replay.Result) []string {
	if a == nil || b == nil || a.TimedOut || b.TimedOut {
		return nil
	}
	return append(without(b.FailedTests, a.FailedTests), without(a.FailedTests, b.FailedTests)...)
}
