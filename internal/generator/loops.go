package generator

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// A fragment is one concern of a loop over a map, as code for before the loop,
// for each round, and for after it. In a round the entry is k and n, and @map
// is the map.
type fragment struct{ name, before, round, after, decls string }

// A holder is where a loop finds its map, which comes from @source.
type holder struct {
	fragment
	ranged   string // the expression after "range"
	variable string // what stands for @map, if not that expression
}

// A header opens a loop over @range.
type header struct {
	name, code string
	modern     bool
}

// A home is the function that has the loop as its @body.
type home struct {
	piece
	source string // what stands for @source
}

// newLoop returns a source that ranges over a map. It chooses the parts
// independently, so a fix meets each hazard beside each of the others.
func newLoop(random *rand.Rand) piece {
	home, holder, header := pick(random, homes), pick(random, holders), pick(random, headers)
	collector := pick(random, pick(random, [][]fragment{plainLists, parallelLists, structuredLists, capturingLists}))
	parts := []fragment{holder.fragment, collector}

	// A map that comes straight from a call has no name to change it by.
	nameless := holder.ranged == "@source" && home.source == freshMap
	if !nameless && random.IntN(5) < 2 {
		parts = append(parts, newChange(random))
		if random.IntN(2) == 0 {
			parts[1], parts[2] = parts[2], parts[1]
		}
	}
	if random.IntN(4) == 0 {
		parts = append(parts, newShadow(random, header, merge(parts)))
	}

	all := merge(parts)
	body := all.before + blankUnused(header.code, all.round) + "\n" + all.round + "}\n" + all.after
	variable := holder.variable
	if variable == "" {
		variable = holder.ranged
	}
	body = strings.NewReplacer("@range", holder.ranged, "@map", variable).Replace(body)
	body = strings.TrimSpace(strings.ReplaceAll(body, "@source", home.source))
	return piece{
		name:   strings.Join([]string{home.name, header.name, all.name}, "; "),
		code:   strings.ReplaceAll(home.code, "@body", body),
		decls:  strings.ReplaceAll(home.decls, "@body", body) + "\n" + all.decls,
		modern: header.modern,
	}
}

// merge joins fragments. What they do after the loop comes in reverse order, so
// that the holder, which is first, finds $out complete.
func merge(parts []fragment) (all fragment) {
	line := func(code string) string {
		if code == "" {
			return ""
		}
		return code + "\n"
	}
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
		all.before += line(part.before)
		all.round += line(part.round)
		all.after = line(part.after) + all.after
		all.decls += line(part.decls)
	}
	all.name = strings.Join(names, "; ")
	return all
}

var keyName, valueName = regexp.MustCompile(`\bk\b`), regexp.MustCompile(`\bn\b`)

// blankUnused takes out of a header the variables that the round does not use.
func blankUnused(header, round string) string {
	switch {
	case !valueName.MatchString(round):
		return strings.NewReplacer("k, n", "k", "var n int\n", "", "\nn := @map[k]", "").Replace(header)
	case !keyName.MatchString(round):
		return strings.NewReplacer("k, n", "_, n", "var k string\n", "").Replace(header)
	}
	return header
}

// newShadow returns a variable with a name that a fix may want for itself. It
// spares the packages that the rest of the loop uses.
func newShadow(random *rand.Rand, header header, rest fragment) fragment {
	code := header.code + rest.before + rest.round + rest.after
	name := "keys"
	if wanted := pick(random, shadowedNames); !strings.Contains(code, wanted+".") {
		name = wanted
	}
	shadow := fragment{name: "shadowed " + name, before: name + " := 0", after: "fmt.Fprint(w, " + name + ")"}
	if random.IntN(2) == 0 {
		shadow.round = name + "++"
	}
	return shadow
}

var shadowedNames = strings.Fields("maps maps slices slices sort sort keys key sortedKeys entries m ok value")

const freshMap = "in.Counts()"

var homes = []home{
	{piece{name: "in a block", code: "var $out []string\n{\n@body\n}"}, freshMap},
	{piece{name: "in a function literal", code: "$out := func() ($out []string) {\n@body\nreturn\n}()"}, freshMap},
	{piece{name: "in a helper", code: "$out := $build(w, in.Counts())",
		decls: "func $build(w io.Writer, $given map[string]int) []string {\nvar $out []string\n@body\nreturn $out\n}"}, "$given"},
	{piece{name: "in a method", code: "$out := (&$owner{in.Counts()}).build(w)",
		decls: "type $owner struct{ counts map[string]int }\nfunc (o *$owner) build(w io.Writer) ($out []string) {\n@body\nreturn $out\n}"}, "o.counts"},
}

var headers = []header{
	{name: "range", code: "for k, n := range @range {"},
	{name: "range", code: "for k, n := range @range {"},
	{name: "range", code: "for k, n := range @range {"},
	{name: "range and look up", code: "for k := range @range {\nn := @map[k]"},
	{name: "range that assigns", code: "var k string\nvar n int\nfor k, n = range @range {"},
	{name: "range with a label", code: "$rounds:\nfor k, n := range @range {\nif w == nil { continue $rounds }"},
	{name: "range over an iterator", code: "for k := range maps.Keys(@range) {\nn := @map[k]", modern: true},
}

var holders = []holder{
	{fragment: fragment{name: "map as given"}, ranged: "@source"},
	{fragment: fragment{name: "map as given"}, ranged: "@source"},
	{fragment: fragment{name: "map in a variable", before: "$m := @source"}, ranged: "$m"},
	{fragment: fragment{name: "map in a variable", before: "$m := @source"}, ranged: "$m"},
	{fragment: fragment{name: "map of a named type", before: "$m := $counts(@source)", decls: "type $counts map[string]int"}, ranged: "$m"},
	{fragment: fragment{name: "map in a field", before: "$s := &struct{ m map[string]int }{@source}"}, ranged: "$s.m"},
	{fragment: fragment{name: "map in a global", before: "$global = @source", decls: "var $global map[string]int"}, ranged: "$global"},
	{fragment: fragment{name: "map behind a pointer", before: "$m := @source\n$p := &$m"}, ranged: "*$p", variable: "(*$p)"},
	{fragment: fragment{name: "map in a map", before: "$ms := map[int]map[string]int{1: @source}"}, ranged: "$ms[1]"},
	{fragment: fragment{name: "map at an index that moves", before: "$ms, $now := []map[string]int{@source, {}}, 0", round: "$now = 1"},
		ranged: "$ms[$now]", variable: "$ms[0]"},
	{fragment: fragment{name: "map from a call that counts", before: "$m, $calls := @source, 0\n$load := func() map[string]int { $calls++; return $m }",
		after: "fmt.Fprint(w, $calls)"}, ranged: "$load()", variable: "$m"},
	{fragment: fragment{name: "map from a channel", before: "$m, $c := @source, make(chan map[string]int, 1)\n$c <- $m\nclose($c)"},
		ranged: "<-$c", variable: "$m"},
}
