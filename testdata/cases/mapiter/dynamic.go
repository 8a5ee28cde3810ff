package mapiter

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/cases/in"
)

type recorder interface{ record(parts []string) }

type digestRecorder struct{ last in.Result }

func (r *digestRecorder) record(parts []string) { r.last = in.Hash(parts...) }

type countingRecorder struct{ total int }

func (r *countingRecorder) record(parts []string) { r.total += len(parts) }

func handOver(r recorder, parts []string) { r.record(parts) }

func LeakyMethodOfAParameter() in.Result {
	r := &digestRecorder{}
	handOver(r, slices.Collect(maps.Keys(in.Counts()))) // want `reaches the hash`
	return r.last
}

func CleanMethodOfAnotherParameter() int {
	r := &countingRecorder{}
	handOver(r, slices.Collect(maps.Keys(in.Counts())))
	return r.total
}

type catalogue interface{ titles() []string }

type looseCatalogue map[string]int

func (c looseCatalogue) titles() []string { return slices.Collect(maps.Keys(c)) }

type tidyCatalogue map[string]int

func (c tidyCatalogue) titles() []string { return slices.Sorted(maps.Keys(c)) }

// The package stores one type in each of these fields.
type (
	looseShop struct{ stock catalogue }
	tidyShop  struct{ stock catalogue }
)

func (s *looseShop) digest() in.Result {
	return in.Hash(s.stock.titles()...) // want `reaches the hash`
}

func (s *tidyShop) digest() in.Result { return in.Hash(s.stock.titles()...) }

func LeakyInterfaceInAField() in.Result {
	return (&looseShop{stock: looseCatalogue(in.Counts())}).digest()
}

func CleanInterfaceInAField() in.Result {
	return (&tidyShop{stock: tidyCatalogue(in.Counts())}).digest()
}

type hooks struct{ seal, measure func([]string) in.Result }

func sealAll(parts []string) in.Result { return in.Hash(parts...) }
func measureAll(parts []string) in.Result {
	return in.Result{Text: strings.Repeat("*", len(parts))}
}

func newHooks() *hooks { return &hooks{seal: sealAll, measure: measureAll} }

func (h *hooks) sealKeys(m map[string]int) in.Result {
	return h.seal(slices.Collect(maps.Keys(m))) // want `reaches the hash`
}

func (h *hooks) measureKeys(m map[string]int) in.Result {
	return h.measure(slices.Collect(maps.Keys(m)))
}

func LeakyFunctionInAField() in.Result { return newHooks().sealKeys(in.Counts()) }

func CleanFunctionInAField() in.Result { return newHooks().measureKeys(in.Counts()) }

func LeakyThroughAnAtomicPointer() in.Result {
	var current atomic.Pointer[[]string]
	names := slices.Collect(maps.Keys(in.Counts())) // want `reaches the hash`
	current.Store(&names)
	return in.Hash(*current.Load()...)
}

func CleanThroughAnAtomicPointer() in.Result {
	var current atomic.Pointer[[]string]
	names := slices.Sorted(maps.Keys(in.Counts()))
	current.Store(&names)
	return in.Hash(*current.Load()...)
}
