package generator

import (
	"math/rand/v2"
	"strings"
)

// newSort returns a piece that sorts records made from the list, with a
// comparator of an irregular form. Most of these leave ties.
func newSort(random *rand.Rand) piece {
	call, comparator := pick(random, lessSorts), pick(random, lessComparators)
	if random.IntN(2) == 0 {
		call, comparator = pick(random, threeWaySorts), pick(random, threeWayComparators)
	}
	body := strings.NewReplacer("@a", call.a, "@b", call.b).Replace(comparator.body)
	return piece{
		name: comparator.name + " in " + call.name,
		code: "var $rows []lib.Entry\nfor _, s := range $in { $rows = append($rows, lib.Entry{Word: s, Count: len(s)}) }\n" +
			strings.ReplaceAll(call.code, "@body", body) +
			"\nvar $out []string\nfor _, e := range $rows { $out = append($out, e.Word) }",
		decls: strings.ReplaceAll(call.decls, "@body", body),
	}
}

// A sortCall sorts $rows by a comparator's @body, where the two rows are a and b.
type sortCall struct{ name, code, decls, a, b string }

// A comparator is the body of a function that orders the rows @a and @b.
type comparator struct{ name, body string }

var lessSorts = []sortCall{
	{name: "sort.Slice", code: "sort.Slice($rows, func(i, j int) bool {\n@body\n})", a: "$rows[i]", b: "$rows[j]"},
	{name: "sort.Slice with names", code: "sort.Slice($rows, func(i, j int) bool {\na, b := $rows[i], $rows[j]\n@body\n})", a: "a", b: "b"},
	{name: "sort.SliceStable", code: "sort.SliceStable($rows, func(i, j int) bool {\n@body\n})", a: "$rows[i]", b: "$rows[j]"},
	{name: "a Less method", code: "sort.Sort($ranking($rows))", a: "r[i]", b: "r[j]",
		decls: "type $ranking []lib.Entry\nfunc (r $ranking) Len() int { return len(r) }\nfunc (r $ranking) Swap(i, j int) { r[i], r[j] = r[j], r[i] }\n" +
			"func (r $ranking) Less(i, j int) bool {\n@body\n}"},
}

var threeWaySorts = []sortCall{
	{name: "slices.SortFunc", code: "slices.SortFunc($rows, func(a, b lib.Entry) int {\n@body\n})", a: "a", b: "b"},
	{name: "slices.SortStableFunc", code: "slices.SortStableFunc($rows, func(a, b lib.Entry) int {\n@body\n})", a: "a", b: "b"},
	{name: "a named function", code: "slices.SortFunc($rows, $compare)", decls: "func $compare(a, b lib.Entry) int {\n@body\n}", a: "a", b: "b"},
}

var lessComparators = []comparator{
	{"one-sided", "if @a.Count < @b.Count { return true }\nreturn false"},
	{"one-sided, descending", "if @a.Count > @b.Count { return true }\nreturn false"},
	{"one-sided, inverted", "if @a.Count <= @b.Count { return false }\nreturn true"},
	{"descending", "return @b.Count < @a.Count"},
	{"negated", "return !(@a.Count <= @b.Count)"},
	{"or equal", "return @a.Count >= @b.Count"},
	{"two-sided", "if @a.Count > @b.Count { return true }\nif @a.Count < @b.Count { return false }\nreturn false"},
	{"switch", "switch {\ncase @a.Count > @b.Count: return true\ndefault: return false\n}"},
	{"pinned element", "if @a.Word == \"bee\" { return true }\nif @b.Word == \"bee\" { return false }\nreturn @a.Count < @b.Count"},
	{"class first", "if @a.Count > 3 && @b.Count <= 3 { return true }\nreturn false"},
	{"two keys", "if @a.Count != @b.Count { return @a.Count > @b.Count }\nreturn strings.Count(@a.Word, \"a\") < strings.Count(@b.Word, \"a\")"},
	{"early return for equals", "if @a.Count == @b.Count { return false }\nreturn @a.Count > @b.Count"},
	{"total, in one expression", "return @a.Count > @b.Count || @a.Count == @b.Count && @a.Word > @b.Word"},
	{"one-sided, then by word", "if @a.Count > @b.Count { return true }\nreturn @a.Word < @b.Word"},
}

var threeWayComparators = []comparator{
	{"one-sided", "if @a.Count > @b.Count { return -1 }\nreturn 0"},
	{"never equal", "if @a.Count > @b.Count { return -1 }\nreturn 1"},
	{"descending", "return cmp.Compare(@b.Count, @a.Count)"},
	{"negated", "return -cmp.Compare(@a.Count, @b.Count)"},
	{"difference", "return @b.Count - @a.Count"},
	{"switch", "switch {\ncase @a.Count > @b.Count: return -1\ncase @a.Count < @b.Count: return 1\n}\nreturn 0"},
	{"early return for equals", "if @a.Count == @b.Count { return 0 }\nif @a.Count > @b.Count { return -1 }\nreturn 1"},
	{"pinned element", "if @a.Word == \"bee\" { return -1 }\nif @b.Word == \"bee\" { return 1 }\nreturn @a.Count - @b.Count"},
	{"without case", "if d := @b.Count - @a.Count; d != 0 { return d }\nreturn strings.Compare(strings.ToLower(@a.Word), strings.ToLower(@b.Word))"},
	{"total, descending", "if @a.Count != @b.Count { return @b.Count - @a.Count }\nreturn strings.Compare(@b.Word, @a.Word)"},
}
