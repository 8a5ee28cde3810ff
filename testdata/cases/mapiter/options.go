package mapiter

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func LeakyListInAnOption() in.Result {
	names := slices.Collect(maps.Keys(in.Counts())) // want `reaches the hash`
	return in.Hash(lib.NewJob(lib.WithArgs(names...)).Args...)
}

func CleanOptionForAnotherField() in.Result {
	names := slices.Collect(maps.Keys(in.Counts()))
	return in.Hash(lib.NewJob(lib.WithNotes(names...), lib.WithArgs("run")).Args...)
}

func LeakyOptionForEachEntry() in.Result {
	var options []lib.Option
	for name := range in.Counts() { // want `reaches the hash`
		options = append(options, lib.WithArgs(name))
	}
	return in.Hash(lib.NewJob(options...).Args...)
}

func CleanOptionsSortedAfterwards() in.Result {
	var options []lib.Option
	for name := range in.Counts() {
		options = append(options, lib.WithArgs(name))
	}
	job := lib.NewJob(options...)
	slices.Sort(job.Args)
	return in.Hash(job.Args...)
}

func withKeysOf(m map[string]int) lib.Option {
	return lib.WithArgs(slices.Collect(maps.Keys(m))...)
}

func LeakyOptionThatIsHandedOn() in.Result {
	return in.Hash(lib.NewJob(withKeysOf(in.Counts())).Args...) // want `reaches the hash`
}

type sealer func(parts []string) in.Result

func signing(prefix string) sealer {
	return func(parts []string) in.Result { return in.Hash(append([]string{prefix}, parts...)...) }
}

func tidying(next sealer) sealer {
	return func(parts []string) in.Result { return next(slices.Sorted(slices.Values(parts))) }
}

func passing(next sealer) sealer {
	return func(parts []string) in.Result { return next(parts) }
}

func LeakyThroughMiddleware() in.Result {
	return passing(signing("v1"))(slices.Collect(maps.Keys(in.Counts()))) // want `reaches the hash`
}

func CleanThroughMiddlewareThatSorts() in.Result {
	return tidying(signing("v1"))(slices.Collect(maps.Keys(in.Counts())))
}

func addNames(j *lib.Job) { j.Args = slices.Collect(maps.Keys(in.Counts())) }

func sortArgs(j *lib.Job) { slices.Sort(j.Args) }

func CleanLaterStageSorts() in.Result {
	job := new(lib.Job)
	for _, stage := range []lib.Option{addNames, sortArgs} {
		stage(job)
	}
	return in.Hash(job.Args...)
}

func LeakyEarlierStageSorts() in.Result {
	job := new(lib.Job)
	for _, stage := range []lib.Option{sortArgs, addNames} {
		stage(job) // want `reaches the hash`
	}
	return in.Hash(job.Args...)
}

func digestOfDirectory(d lib.Directory) in.Result {
	var job lib.Job
	d.Read(&job) // want `reaches the hash`
	return in.Hash(job.Args...)
}

func LeakySoleImplementation() in.Result { return digestOfDirectory(lib.NewDirectory(in.Counts())) }

func CleanSoleImplementationSorts() in.Result { return in.Hash(lib.NewIndex(in.Counts()).Terms()...) }

type walker struct {
	names []string
	at    int
}

func walk(m map[string]int) *walker { return &walker{names: slices.Collect(maps.Keys(m))} }

func (w *walker) Next() bool { w.at++; return w.at <= len(w.names) }

func (w *walker) Name() string { return w.names[w.at-1] }

func LeakyCursor() in.Result {
	var names []string
	for w := walk(in.Counts()); w.Next(); { // want `reaches the hash`
		names = append(names, w.Name())
	}
	return in.Hash(names...)
}

func CleanCursorSortedAfterwards() in.Result {
	var names []string
	for w := walk(in.Counts()); w.Next(); {
		names = append(names, w.Name())
	}
	slices.Sort(names)
	return in.Hash(names...)
}

type stepper interface {
	Next() bool
	Name() string
}

type emptyWalker struct{}

func (emptyWalker) Next() bool { return false }

func (emptyWalker) Name() string { return "" }

func drain(s stepper) (names []string) {
	for s.Next() {
		names = append(names, s.Name())
	}
	return names
}

func LeakyCursorBehindAnInterface() in.Result {
	return in.Hash(drain(walk(in.Counts()))...) // want `reaches the hash`
}

func CleanCursorBehindAnInterface() in.Result {
	names := drain(walk(in.Counts()))
	slices.Sort(names)
	return in.Hash(names...)
}

type (
	bag   []string
	queue []string
)

func absorb(h hash.Hash, list any) {
	switch list := list.(type) {
	case bag:
		fmt.Fprint(h, slices.Sorted(slices.Values(list)))
	case queue:
		for _, s := range list {
			io.WriteString(h, s)
		}
	}
}

func LeakyClauseForItsType() in.Result {
	h := sha256.New()
	absorb(h, queue(slices.Collect(maps.Keys(in.Counts())))) // want `reaches the hash`
	return in.Result{Text: string(h.Sum(nil))}
}

func CleanClauseForAnotherType() in.Result {
	h := sha256.New()
	absorb(h, bag(slices.Collect(maps.Keys(in.Counts()))))
	return in.Result{Text: string(h.Sum(nil))}
}

func separator() func(string, string) []string { return strings.Split }

func CleanLibraryFunctionIsReturned() in.Result { return in.Hash(separator()("a b", " ")...) }

func sortingInPlace(next sealer) sealer {
	return func(parts []string) in.Result {
		slices.Sort(parts)
		return next(parts)
	}
}

func CleanThroughMiddlewareThatSortsInPlace() in.Result {
	return sortingInPlace(signing("v1"))(slices.Collect(maps.Keys(in.Counts())))
}

func sortedCopyOf(list []string) []string { return slices.Sorted(slices.Values(list)) }

func withHeading(list []string) []string { return append([]string{"names"}, list...) }

func CleanEachStepGetsTheResultOfTheLast() in.Result {
	names := slices.Collect(maps.Keys(in.Counts()))
	for _, step := range []func([]string) []string{sortedCopyOf, withHeading} {
		names = step(names)
	}
	return in.Hash(names...)
}

func LeakyNoStepSorts() in.Result {
	names := slices.Collect(maps.Keys(in.Counts())) // want `reaches the hash`
	for _, step := range []func([]string) []string{withHeading, slices.Clip[[]string]} {
		names = step(names)
	}
	return in.Hash(names...)
}

type view struct{ all func(yield func(string) bool) }

func viewOf(m map[string]int, prefix string) view {
	return view{func(yield func(string) bool) {
		for name := range m {
			if !yield(prefix + name) {
				return
			}
		}
	}}
}

func LeakyIteratorInAReturnedField() in.Result {
	var names []string
	for name := range viewOf(in.Counts(), "x").all { // want `reaches the hash`
		names = append(names, name)
	}
	return in.Hash(names...)
}
