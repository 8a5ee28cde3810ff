package locate

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/detvet/detvet/internal/pin"
	"github.com/detvet/detvet/internal/replay"
)

const (
	// laterOrders is the least number of orders that are tried after the last cause is found.
	laterOrders = 3
	// leastRuns is how many runs must fit before map order is blamed, since a
	// result that varies by chance may fit a few.
	leastRuns = 10
)

// A search is the state of one detvet locate.
type search struct {
	*runner
	base     pin.Order // seed 0, but for loops that it has made fail
	baseline *replay.Result
	held     []pin.ID // the sites of the causes
	causes   []*cause
	orders   int
	unsteady *unsteady
	doubt    *unsteady // one that counts only if no cause is found
}

// A cause is some loops which change the result when all of them change their order.
type cause struct {
	rules   []pin.Rule // one for each loop; none if the difference could not be narrowed down
	orders  [2]pin.Order
	results [2]*replay.Result
	paths   []pin.ID // for each loop, a path by which it matters
	feeders []pin.ID // see foldFeeders
	tests   []string // those that pass under one order of these loops, and fail under another
}

// An unsteady order has given two results.
type unsteady struct {
	order   pin.Order
	results [2]*replay.Result
}

// nthSeed returns the seeds to try, from 1. The first reverses every loop, and
// so shows most leaks. Every second one is restless.
func nthSeed(n int) pin.Seed { return pin.Seed{Number: uint64(n), Restless: n%2 == 0} }

var inserted = pin.Seed{Inserted: true}

func (s *search) over() bool { return s.err != nil || s.unsteady != nil }

// sweep tries one order after another.
func (s *search) sweep() {
	s.doing, s.base, s.orders = "the first order", pin.Order{pin.Seed{}.Everywhere()}, 1
	s.baseline = s.run(s.base)
	s.repeats(s.base, s.baseline)
	seeds, insertedDue := s.session.Runs-1, s.session.Runs > 3
	if insertedDue {
		seeds--
	}
	for n, sinceCause := 1, 0; n <= seeds && !s.over() && !s.enough(sinceCause); n++ {
		if s.known[s.vary(nthSeed(n), pin.All, s.held).String()] == nil {
			s.announce()
			var batch []pin.Order
			for next := n; next < n+s.session.Parallel && next <= seeds; next++ {
				batch = append(batch, s.vary(nthSeed(next), pin.All, s.held))
			}
			s.runAll(batch)
		}
		if sinceCause++; s.try(nthSeed(n), nil) {
			sinceCause = 0
		}
		if insertedDue && !s.over() && s.baseline.Failed {
			if insertedDue = false; s.tryToMend() {
				sinceCause = 0
			}
		}
	}
	// This order comes last, as it also blames the loops that only fill a map.
	if insertedDue && !s.over() && !s.exhausted() {
		s.try(inserted, nil)
	}
	if len(s.causes) == 0 && s.unsteady == nil {
		s.unsteady = s.doubt
	}
	if len(s.causes) > 0 && !s.over() {
		s.refine()
	}
}

func (s *search) announce() { s.doing = fmt.Sprintf("order %d of %d", s.orders+1, s.session.Runs) }

// try gives a seed to the freed sites and to all that are not held, and reports whether that shows a new cause.
func (s *search) try(seed pin.Seed, freed []pin.ID) bool {
	s.announce()
	s.orders++
	found := len(s.causes)
	s.explain(seed, freed, nil)
	// Goroutines may take a restless order's turns by chance, or fill a map. Another order may do better.
	if u := s.unsteady; u != nil && (seed.Restless || seed.Inserted) && !slices.Equal(u.order, s.base) {
		s.doubt, s.unsteady = u, nil
	}
	if len(s.causes) == found {
		return false
	}
	// If two loops must agree, reversing all shows the second only once the first is held.
	s.explain(nthSeed(1), nil, nil)
	return true
}

// tryToMend tries the order of insertion on a command that fails. A test that
// expects five keys in that order passes in half of its ordinary runs, but
// under one seed in 120. Its loop may be held already, for another test.
func (s *search) tryToMend() bool {
	s.announce()
	if result := s.result(s.vary(inserted, pin.All, nil)); result != nil && mends(s.baseline, result) {
		return s.try(inserted, s.held)
	}
	return s.try(inserted, nil)
}

// exhausted reports whether no other cause can be found.
func (s *search) exhausted() bool {
	return len(s.causes) > 0 && (len(s.held) == len(s.sites) || len(s.causes[len(s.causes)-1].rules) == 0)
}

// enough reports whether a search that has found a cause may end.
func (s *search) enough(ordersSinceCause int) bool {
	return s.exhausted() || len(s.causes) > 0 && !s.session.RunsGiven &&
		ordersSinceCause >= laterOrders && float64(s.runs) >= 2*math.Log2(float64(len(s.sites)))+4
}

// vary returns the base order, with another seed at the sites in a span that are not held.
func (s *search) vary(seed pin.Seed, span pin.Span, held []pin.ID) pin.Order {
	order := append(slices.Clip(s.base), pin.Rule{Seed: seed, Sites: span, Paths: pin.All})
	for _, id := range held {
		order = append(order, s.baseSeed(id).At(id))
	}
	return order
}

func (s *search) baseSeed(id pin.ID) pin.Seed {
	for _, rule := range slices.Backward(s.base) {
		if rule.Sites.From == id {
			return rule.Seed
		}
	}
	return s.base[0].Seed
}

func (s *search) differs(order pin.Order) bool {
	result := s.result(order)
	return result != nil && result != s.baseline
}

// repeats runs an order again, and reports whether it gives what it gave before.
func (s *search) repeats(order pin.Order, before *replay.Result) bool {
	if s.over() {
		return false
	}
	if now := s.run(order); now != before && now != nil {
		s.unsteady = &unsteady{order, [2]*replay.Result{before, now}}
	}
	return !s.over()
}

// stillDiffers runs an order again, which has given the second of two results.
// It may give a new one, as when a failure prints an address, but not the first.
func (s *search) stillDiffers(order pin.Order, results [2]*replay.Result) bool {
	if !s.over() && s.run(order) == results[0] {
		s.unsteady = &unsteady{order, results}
	}
	return !s.over()
}

// confirm runs both orders of a cause again. The second gets two runs, as a
// rare failure that has nothing to do with order is unlikely to come in both.
func (s *search) confirm(c *cause) bool {
	s.doing = "confirming"
	return s.stillDiffers(c.orders[1], c.results) && s.repeats(c.orders[0], c.results[0]) && s.stillDiffers(c.orders[1], c.results)
}

// explain finds the causes by which a seed changes the result, apart from the
// held sites. It lets the freed sites vary although they are part of a cause.
func (s *search) explain(seed pin.Seed, freed, held []pin.ID) {
	for !s.over() {
		held = slices.Concat(held, slices.DeleteFunc(slices.Clone(s.held), func(id pin.ID) bool { return slices.Contains(freed, id) }))
		slices.Sort(held)
		if held = slices.Compact(held); len(held) > 0 && len(held) == len(s.sites) {
			return
		}
		whole := s.vary(seed, pin.All, held)
		if !s.differs(whole) {
			return
		}
		c := &cause{rules: s.narrow(seed, held), orders: [2]pin.Order{s.base, whole}}
		if s.over() {
			return
		} else if len(c.rules) > 0 {
			c.orders[1] = slices.Concat(s.base, c.rules)
		}
		if c.results = [2]*replay.Result{s.baseline, s.result(c.orders[1])}; !s.confirm(c) {
			return
		}
		ids := c.sites()
		if !slices.ContainsFunc(s.causes, func(old *cause) bool { return slices.Equal(old.sites(), ids) }) {
			s.causes = append(s.causes, c)
		}
		s.held = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.held, ids))))
		switch {
		case len(ids) == 0:
			return
		case mends(c.results[0], c.results[1]):
			s.rebase(c)
		case len(ids) > 1:
			// Each of these loops may also matter together with one that is not among them.
			for i, id := range ids {
				s.explain(seed, slices.Concat(ids[:i], ids[i+1:]), append(slices.Clip(held), id))
			}
		}
		held = slices.Concat(held, ids)
	}
}

func (c *cause) sites() []pin.ID {
	var ids []pin.ID
	for _, rule := range c.rules {
		ids = append(ids, rule.Sites.From)
	}
	slices.Sort(ids)
	return ids
}

// mends reports whether something that fails in one result passes in another.
func mends(from, to *replay.Result) bool {
	return from.Failed && !to.Failed || !to.TimedOut && len(without(from.FailedTests, to.FailedTests)) > 0
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// rebase makes a cause's other order the base, since a failure hides every other cause of it.
func (s *search) rebase(c *cause) {
	for i, rule := range c.rules {
		c.rules[i].Seed = s.baseSeed(rule.Sites.From)
	}
	s.base, s.baseline = c.orders[1], c.results[1]
	slices.Reverse(c.orders[:])
	slices.Reverse(c.results[:])
}

// narrow returns rules for the fewest sites at which a seed changes the result.
//
// The shortest run of sites from the lowest ID that changes it ends with one
// that is needed. If that is not enough alone, another is among those before it.
func (s *search) narrow(seed pin.Seed, held []pin.ID) []pin.Rule {
	free := func() []pin.ID {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(s.sites)), func(id pin.ID) bool { return slices.Contains(held, id) })
	}
	var rules []pin.Rule
	last, whole := pin.All.To, s.vary(seed, pin.All, held)
	results := [2]*replay.Result{s.baseline, s.result(whole)}
	for range len(s.sites) {
		id, ok := s.bisect("loops", free, last, func(to pin.ID) bool {
			return s.differs(append(s.vary(seed, pin.Span{To: to}, held), rules...))
		})
		if !ok {
			break
		}
		if rules, last = append(rules, seed.At(id)), id-1; s.differs(slices.Concat(s.base, rules)) {
			return rules
		}
		// A difference that came by chance would lead through every site in turn.
		if !s.stillDiffers(whole, results) {
			break
		}
	}
	return nil
}

// bisect returns the lowest ID up to which the result differs, given that it does
// up to last. It asks for the IDs at each step, as a run may reach new code.
func (s *search) bisect(what string, ids func() []pin.ID, last pin.ID, differs func(to pin.ID) bool) (pin.ID, bool) {
	var same pin.ID
	for s.err == nil {
		left := slices.DeleteFunc(ids(), func(id pin.ID) bool { return id <= same || id > last })
		if len(left) == 0 {
			break
		} else if len(left) == 1 {
			return left[0], true
		}
		s.doing = fmt.Sprintf("narrowing down %d %s", len(left), what)
		if middle := left[(len(left)-1)/2]; differs(middle) {
			last = middle
		} else {
			same = middle
		}
	}
	return 0, false
}
