package generator

// These fragments fill $out from the entries of a loop.

// plainLists get at most one element a round.
var plainLists = []fragment{
	{name: "keys", round: "$out = append($out, k)"},
	{name: "values", round: "$out = append($out, strconv.Itoa(n))"},
	{name: "entries", round: `$out = append($out, fmt.Sprintf("%d=%s", n, k))`},
	{name: "some keys", round: "if n < 3 { continue }\n$out = append($out, k)"},
	{name: "keys until one is found", round: "$out = append($out, k)\nif n == 1 { break }"},
	{name: "first two keys", round: "if len($out) < 2 { $out = append($out, k) }"},
	{name: "first key of each value", before: "$seen := map[int]bool{}", round: "if !$seen[n] { $seen[n] = true; $out = append($out, k) }"},
	{name: "keys in reverse", round: "$out = append([]string{k}, $out...)"},
	{name: "running total", before: "$total := 0", round: "$total += n\n$out = append($out, k+strconv.Itoa($total))"},
	{name: "numbered keys", round: "$out = append($out, k+strconv.Itoa(len($out)))"},
	{name: "numbers", before: "var $numbers []int", round: "$numbers = append($numbers, n)",
		after: "for _, x := range $numbers { $out = append($out, strconv.Itoa(x)) }"},
}

// parallelLists have a second thing that must stay in step with the first.
var parallelLists = []fragment{
	{name: "clauses and arguments", before: "var $sets []string\nvar $args []any", round: "$sets = append($sets, k+\" = ?\")\n$args = append($args, n)",
		after: "$out = []string{\"UPDATE t SET \" + strings.Join($sets, \", \"), fmt.Sprint($args)}"},
	{name: "numbered placeholders", before: "var $args []int", round: "$args = append($args, n)\n$out = append($out, k+\" = :\"+strconv.Itoa(len($args)))",
		after: "fmt.Fprint(w, $args)"},
	{name: "names and values", before: "var $names []string\nvar $values []int", round: "$names = append($names, k)\n$values = append($values, n)",
		after: "for i, name := range $names { $out = append($out, name+strconv.Itoa($values[i])) }"},
	{name: "values that go into a map", before: "var $values []int", round: "$out = append($out, k)\n$values = append($values, n)",
		after: "$byName := map[string]int{}\nfor i, name := range $out { $byName[name] = $values[i] }\nfmt.Fprint(w, $byName)"},
	{name: "values that are only looked up", before: "var $values []int", round: "$out = append($out, k)\n$values = append($values, n)",
		after: "for i, name := range $out { if name == \"ant\" && $values[i] == 5 { fmt.Fprint(w, \"five ants\") } }"},
	{name: "lists in fields", before: "var $chart struct{ labels []string; points []int }",
		round: "$chart.labels = append($chart.labels, k)\n$chart.points = append($chart.points, n)", after: "$out = $chart.labels\nfmt.Fprint(w, $chart.points)"},
	{name: "lists filled by index", before: "$names, $values, $i := make([]string, 24), make([]int, 24), 0", round: "$names[$i], $values[$i] = k, n\n$i++",
		after: "$out = $names[:$i]\nfmt.Fprint(w, $values[:$i])"},
	{name: "second list in a closure", before: "var $values []int\n$note := func(x int) { $values = append($values, x) }", round: "$out = append($out, k)\n$note(n)",
		after: "fmt.Fprint(w, $values)"},
	{name: "second list in another package", before: "var $values lib.List", round: "$out = append($out, k)\n$values.Add(strconv.Itoa(n))",
		after: "fmt.Fprint(w, $values.Items())"},
	{name: "index map", before: "$at := map[string]int{}", round: "$at[k] = len($out)\n$out = append($out, k)",
		after: "if i, found := $at[\"ant\"]; found { $out[i] += \"!\" }"},
	{name: "remembered index", before: "$mark := -1", round: "if n == 1 { $mark = len($out) }\n$out = append($out, k)",
		after: "if $mark >= 0 { $out[$mark] += \"!\" }"},
	{name: "list and writer", round: "$out = append($out, k)\nfmt.Fprint(w, n)"},
	{name: "list and last value", before: "$last := 0", round: "$out = append($out, k)\n$last = n", after: "fmt.Fprint(w, $last)"},
	{name: "one of two lists", before: "var $rare []string", round: "if n > 2 { $out = append($out, k) } else { $rare = append($rare, k) }",
		after: "$out = append($out, $rare...)"},
}

// structuredLists have elements whose places have a meaning.
var structuredLists = []fragment{
	{name: "flag and value", round: `$out = append($out, "-e", k+"="+strconv.Itoa(n))`},
	{name: "flag, then value", round: "$out = append($out, \"--tag\")\n$out = append($out, k)"},
	{name: "optional second element", round: "$out = append($out, k)\nif n > 2 { $out = append($out, \"(many)\") }"},
	{name: "spread elements", round: `$out = append($out, strings.Split(k, "a")...)`},
	{name: "inner loop", round: "for i := 0; i < 2; i++ { $out = append($out, strconv.Itoa(i)+k) }"},
	{name: "inner map", before: "$inner := in.Counts()", round: "for other := range $inner { $out = append($out, k+other) }"},
	{name: "header in a literal", before: `$lines := []string{"name"}`, round: "$lines = append($lines, k)", after: "$out = $lines"},
	{name: "header appended", before: `$out = append($out, "run", "--rm")`, round: "$out = append($out, k)"},
	{name: "header on one path", before: `if w != nil { $out = append($out, "title") }`, round: "$out = append($out, k)"},
	{name: "header through a pointer", before: "$top := &$out\n*$top = append(*$top, \"title\")", round: "$out = append($out, k)"},
	{name: "header in the first round", round: "if len($out) == 0 { $out = append($out, \"title\") }\n$out = append($out, k)"},
	{name: "header set afterwards", before: "$out = make([]string, 1)", round: `$out = append($out, "#"+k)`, after: `$out[0] = "title"`},
	{name: "trailer", round: "$out = append($out, k)", after: `$out = append($out, "END")`},
	{name: "filled before", before: "$out = in.Names()", round: "$out = append($out, strings.ToUpper(k))"},
	{name: "filled through shared storage", before: "$all := append(make([]string, 0, 32), \"title\")\n$rest := $all", round: "$rest = append($rest, k)", after: "$out = $all[:len($rest)]"},
	{name: "separators", round: "if len($out) > 0 { $out = append($out, \"AND\") }\n$out = append($out, k)"},
	{name: "bytes", before: "var $text []byte", round: "$text = append($text, k...)\n$text = append($text, ';')", after: "$out = []string{string($text)}"},
	{name: "pair from a helper", round: "$out = $with($out, k)", decls: `func $with(l []string, s string) []string { return append(l, "-v", s) }`},
}

// capturingLists keep the loop's variables beyond their round. Before Go 1.22
// the rounds share those variables.
var capturingLists = []fragment{
	{name: "closures", before: "var $later []func() string", round: "$later = append($later, func() string { return k + strconv.Itoa(n) })",
		after: "for _, f := range $later { $out = append($out, f()) }"},
	{name: "closures over copies", before: "var $later []func() string", round: "{\nk, n := k, n\n$later = append($later, func() string { return k + strconv.Itoa(n) })\n}",
		after: "for _, f := range $later { $out = append($out, f()) }"},
	{name: "pointers to values", before: "var $refs []*int", round: "$out = append($out, k)\n$refs = append($refs, &n)",
		after: "for i, p := range $refs { $out[i] += strconv.Itoa(*p) }"},
	{name: "deferred writes", round: "$out = append($out, k)\ndefer func() { fmt.Fprint(w, n) }()"},
	{name: "key assigned in the round", round: "k = strings.ToUpper(k)\n$out = append($out, k+strconv.Itoa(n))"},
}
