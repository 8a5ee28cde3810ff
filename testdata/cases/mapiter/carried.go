package mapiter

import (
	"container/heap"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"text/template"

	"example.com/cases/in"
)

func aliasesOf(paths map[string]int) map[string]string {
	taken, aliases := map[string]bool{}, map[string]string{}
	for path := range paths { // want `decides .* the hash`
		alias := strings.ToLower(path[:1])
		for taken[alias] {
			alias += "_"
		}
		taken[alias], aliases[path] = true, alias
	}
	return aliases
}

func LeakyNamesMadeUnique() in.Result {
	return in.Hash(fmt.Sprint(aliasesOf(in.Counts())))
}

func CleanNamesKeptOffAFixedSet() in.Result {
	reserved, aliases := map[string]bool{"a": true, "j": true}, map[string]string{}
	for path := range in.Counts() {
		alias := strings.ToLower(path[:1])
		for reserved[alias] {
			alias += "_"
		}
		aliases[path] = alias
	}
	return in.Hash(fmt.Sprint(aliases))
}

func expandAll(text string, with map[string]string) in.Result {
	for old, repl := range with { // want `reaches the hash`
		text = strings.ReplaceAll(text, old, repl)
	}
	return in.Hash(text)
}

func LeakyChainOfReplacements() in.Result {
	return expandAll("a b c", map[string]string{"a": "b", "b": "c", "c": "a"})
}

var escapes = map[string]string{"<": "(lt)", ">": "(gt)"}

func CleanReplacementsFromATable() in.Result {
	text := "<a>"
	for old, repl := range escapes {
		text = strings.ReplaceAll(text, old, repl)
	}
	return in.Hash(text)
}

func LeakyPositionInAList() in.Result {
	names := slices.Collect(maps.Keys(in.Counts())) // want `decides the numbers that reach the hash`
	return in.Hash(fmt.Sprint(slices.Index(names, "cat")))
}

func CleanPresenceInAList() in.Result {
	return in.Hash(fmt.Sprint(slices.Index(slices.Collect(maps.Keys(in.Counts())), "cat") >= 0))
}

func LeakyComparedByPosition() bool {
	want, got := in.Names(), slices.Collect(maps.Keys(in.Counts())) // want `compar`
	for i := range got {
		if i < 1 && got[i] != want[i] {
			return false
		}
	}
	return true
}

func CleanComparedByPositionOnceSorted() bool {
	want, got := in.Names(), slices.Sorted(maps.Keys(in.Counts()))
	for i := range got {
		if got[i] != want[i] {
			return false
		}
	}
	return true
}

func CleanOneEntryTestedTheOtherWayRound() (text string) {
	if m := in.Counts(); 1 == len(m) {
		for k := range m {
			text += k
		}
	}
	return text
}

func LeakyTableAimedAtAWriter() in.Result {
	return in.Capture(func(w io.Writer) {
		table := new(tabwriter.Writer).Init(w, 0, 8, 1, ' ', 0)
		for name, n := range in.Counts() { // want `reaches`
			fmt.Fprintf(table, "%s\t%d\n", name, n)
		}
		table.Flush()
	})
}

func CleanTableAimedAtNothing() error {
	table := new(tabwriter.Writer).Init(io.Discard, 0, 8, 1, ' ', 0)
	for name, n := range in.Counts() {
		fmt.Fprintf(table, "%s\t%d\n", name, n)
	}
	return table.Flush()
}

var pageFuncs = template.FuncMap{
	"loose": func(m map[string]int) []string {
		return slices.Collect(maps.Keys(m)) // want `template`
	},
	"tidy": func(m map[string]int) []string { return slices.Sorted(maps.Keys(m)) },
}

func renderPage(text string) in.Result {
	return in.Capture(func(w io.Writer) {
		template.Must(template.New("").Funcs(pageFuncs).Parse(text)).Execute(w, in.Counts())
	})
}

func LeakyTemplateFunction() in.Result { return renderPage("{{loose .}}") }

func CleanTemplateFunction() in.Result { return renderPage("{{tidy .}}") }

type nameHeap []string

func (h nameHeap) Len() int           { return len(h) }
func (h nameHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h nameHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *nameHeap) Push(x any)        { *h = append(*h, x.(string)) }
func (h *nameHeap) Pop() any          { panic("not needed") }

func LeakySliceOfAHeap() in.Result {
	h := nameHeap(slices.Collect(maps.Keys(in.Counts()))) // want `reaches the hash`
	heap.Init(&h)
	return in.Hash(h...)
}

func remark(section string, count int) string {
	if count%2 == 0 {
		return section + " is even"
	}
	return section + " is odd"
}

// The remark holds the outer loop's entry, and the inner one's only chooses it.
func remarks(sections []string, counts map[string]int) (list []string) {
	for _, section := range sections {
		for _, count := range counts {
			list = append(list, remark(section, count))
		}
	}
	return list
}

func LeakyChosenInAnInnerLoop() in.Result {
	return in.Hash(remarks([]string{"a", "b"}, in.Counts())...) // want `map order of counts .*reaches the hash`
}

func sameRemarks(sections []string, counts map[string]int) (list []string) {
	for _, section := range sections {
		for range counts {
			list = append(list, remark(section, len(counts)))
		}
	}
	return list
}

func CleanChosenByNoEntry() in.Result {
	return in.Hash(sameRemarks([]string{"a", "b"}, in.Counts())...)
}
