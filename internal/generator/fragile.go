package generator

// fragileSources are the hazards that do not fit the parts of newLoop: lists
// that come from a call, keys that are not strings, and loops within loops.
var fragileSources = []piece{
	{name: "flags from another package", code: "$out := lib.Flags(in.Counts())"},
	{name: "titled list from another package", code: "$out := lib.Titled(in.Counts())"},
	{name: "columns from another package", code: "$out, $values := lib.Columns(in.Counts())\nfmt.Fprint(w, $values)"},
	{name: "keys appended to a header", code: `$out := slices.AppendSeq([]string{"title"}, maps.Keys(in.Counts()))`},
	{name: "keys and values collected apart", code: "$m := in.Counts()\n$out := slices.Collect(maps.Keys($m))\nfmt.Fprint(w, slices.Collect(maps.Values($m)))"},
	{name: "helper that extends its argument", code: `$out := $extend([]string{"run"}, in.Counts())`,
		decls: "func $extend(l []string, m map[string]int) []string {\nfor k := range m { l = append(l, k) }\nreturn l\n}"},
	{name: "helper with two results", code: "$out, $values := $split(in.Counts())\nfmt.Fprint(w, $values)",
		decls: "func $split(m map[string]int) (names []string, values []int) {\nfor k, n := range m { names = append(names, k); values = append(values, n) }\nreturn\n}"},
	{name: "generic helper for pairs", code: "$out := $pairs(in.Counts())",
		decls: "func $pairs[M ~map[K]V, K comparable, V any](m M) (l []string) {\nfor k, v := range m { l = append(l, fmt.Sprint(k), fmt.Sprint(v)) }\nreturn l\n}"},
	{name: "callback that adds pairs", code: "var $out []string\nlib.Each(in.Counts(), func(k string) { $out = append($out, \"-e\", k) })"},
	{name: "iterator over a shrinking map", modern: true,
		code: "$m := in.Counts()\nvar $out []string\nfor k, n := range maps.All($m) {\n$out = append($out, k+strconv.Itoa(n))\ndelete($m, in.Rival(k))\n}"},
	{name: "list that outlives an outer loop",
		code: "var $out []string\n$m := in.Counts()\nfor _, prefix := range []string{\"z\", \"a\"} {\nfor k := range $m { $out = append($out, prefix+k) }\n}"},
	{name: "two loops into one list",
		code: "var $out []string\nfor k := range in.Counts() { $out = append($out, k) }\nfor k := range in.Counts() { $out = append($out, \"-\"+k) }"},
	{name: "key read after the loop", code: "var $out []string\nvar $k string\nfor $k = range in.Counts() { $out = append($out, $k) }\nfmt.Fprint(w, $k)"},
	{name: "int keys", code: "$m := map[int]string{}\nfor _, i := range in.Choose(4) { $m[i*7] = in.Names()[i] }\nvar $out []string\nfor id, name := range $m { $out = append($out, strconv.Itoa(id), name) }"},
	{name: "float keys with a NaN",
		code: "$m := map[float64]string{}\nfor _, i := range in.Choose(3) { $m[[]float64{math.NaN(), 1, 2}[i]] = in.Names()[i] }\nvar $out []string\nfor _, name := range $m { $out = append($out, \"-e\", name) }"},
	{name: "struct keys", code: "$m := map[lib.Entry]bool{}\nfor _, i := range in.Choose(4) { $m[lib.Entry{Word: in.Names()[i]}] = true }\nvar $out []string\nfor e := range $m { $out = append($out, \"-e\", e.Word) }"},
	{name: "goroutines that add pairs", concurrent: true, modern: true,
		code: "var $out []string\nvar $mu sync.Mutex\nvar $wg sync.WaitGroup\nfor _, k := range in.Names() {\n$wg.Go(func() {\ns := in.Slow(k)\n$mu.Lock()\ndefer $mu.Unlock()\n$out = append($out, \"-e\", s)\n})\n}\n$wg.Wait()"},
	{name: "channel after a header", concurrent: true, modern: true,
		code: "$c := make(chan string)\nfor _, k := range in.Names() { go func() { $c <- in.Slow(k) }() }\n$out := []string{\"title\"}\nfor range in.Names() { $out = append($out, <-$c) }"},
}

// joins bring the lists of two sources into one output.
var joins = []piece{
	{name: "one after the other", code: "$out := append($first, $in...)"},
	{name: "side by side", code: "var $out []string\nfor i, s := range $first { if i < len($in) { $out = append($out, s+$in[i]) } }"},
	{name: "each as a text", code: `$out := []string{strings.Join($first, "+"), strings.Join($in, "+")}`},
	{name: "fields of a record", code: "$doc := struct{ a, b []string }{$first, $in}\n$out := []string{fmt.Sprint($doc)}"},
	{name: "one written at once", code: "fmt.Fprintln(w, $first)\n$out := $in"},
	{name: "one sorted", code: "sort.Strings($first)\n$out := append($in, $first...)"},
}
