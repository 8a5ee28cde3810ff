package generator

// The helpers in the packages in and lib are those of testdata/module.

var sources = []piece{
	{name: "range", code: "var $out []string\nfor k := range in.Counts() { $out = append($out, k) }"},
	{name: "range with values", code: "$out := []string{}\nfor k, n := range in.Counts() { if n > 1 { $out = append($out, k+strconv.Itoa(n)) } }"},
	{name: "range by index", code: "$m := in.Counts()\n$out := make([]string, len($m))\n$i := 0\nfor k := range $m { $out[$i] = k; $i++ }"},
	{name: "maps.Keys", code: "$out := slices.Collect(maps.Keys(in.Counts()))"},
	{name: "generic helper", code: "$out := lib.Keys(in.Counts())"},
	{name: "callback", code: "var $out []string\nlib.Each(in.Counts(), func(k string) { $out = append($out, k) })"},
	{name: "iterator", modern: true, code: "var $out []string\nfor k := range lib.All(in.Counts()) { $out = append($out, k) }"},
	{name: "method", code: "$out := $set(in.Counts()).members()",
		decls: "type $set map[string]int\nfunc (s $set) members() (all []string) { for k := range s { all = append(all, k) }; return }"},
	{name: "out parameter", code: "var $out []string\n$fill(in.Counts(), &$out)",
		decls: "func $fill(m map[string]int, out *[]string) { for k := range m { *out = append(*out, k) } }"},
	{name: "reflect", code: "var $out []string\nfor _, k := range reflect.ValueOf(in.Counts()).MapKeys() { $out = append($out, k.String()) }"},
	{name: "sync.Map", code: "var $m sync.Map\nfor _, k := range in.Names() { $m.Store(k, 1) }\nvar $out []string\n$m.Range(func(k, _ any) bool { $out = append($out, k.(string)); return true })"},
	{name: "goroutines", concurrent: true, code: "$out := lib.Gather(in.Names(), in.Slow)"},
	{name: "channel", concurrent: true, modern: true, code: "$c := make(chan string)\nfor _, k := range in.Names() { go func() { $c <- in.Slow(k) }() }\nvar $out []string\nfor range in.Names() { $out = append($out, <-$c) }"},
	{name: "sorted keys", code: "var $out []string\nfor _, k := range slices.Sorted(maps.Keys(in.Counts())) { $out = append($out, k) }"},
	{name: "own index", code: "$at := map[string]int{}\nfor i, k := range in.Names() { $at[k] = i }\n$out := make([]string, len($at))\nfor k, i := range $at { $out[i] = k }"},
}

var carriers = []piece{
	{name: "field", code: "$box := struct{ other, list []string }{in.Names(), $in}\n$out := $box.list"},
	{name: "nested pointer", code: "$p := &$nest{inner: &$holder{}}\n$p.inner.list = $in\n$out := $p.inner.list",
		decls: "type $holder struct{ list []string }\ntype $nest struct{ inner *$holder }"},
	{name: "setter and getter", code: "var $b $box\n$b.set($in)\n$out := $b.get()",
		decls: "type $box struct{ list []string }\nfunc (b *$box) set(l []string) { b.list = l }\nfunc (b $box) get() []string { return b.list }"},
	{name: "closure", code: "$get := func() []string { return $in }\n$out := $get()"},
	{name: "returned closure", code: "$out := $later($in)()", decls: "func $later(l []string) func() []string { return func() []string { return l } }"},
	{name: "generic box", code: "$out := $wrap($in).value", decls: "type $box[T any] struct{ value T }\nfunc $wrap[T any](v T) *$box[T] { return &$box[T]{v} }"},
	{name: "interface", code: "var $any any = $in\n$out := $any.([]string)"},
	{name: "map value", code: "$m := map[int][]string{}\n$m[1] = $in\n$out := $m[1]"},
	{name: "other package", code: "$out := lib.Map($in, func(s string) string { return s + \"x\" })"},
	{name: "list in other package", code: "var $l lib.List\nfor _, s := range $in { $l.Add(s) }\n$out := $l.Items()"},
	{name: "clone", code: "$out := slices.Clone($in)"},
	{name: "copy", code: "$out := make([]string, len($in))\ncopy($out, $in)"},
	{name: "spread", code: "$out := append([]string{\"zzzzzzzzzzzz\"}, $in...)"},
	{name: "index loop", code: "var $out []string\nfor i := 0; i < len($in); i++ { $out = append($out, $in[i]) }"},
	{name: "filter", code: "$out := $filter($in)", decls: "func $filter(l []string) (out []string) { for _, s := range l { if s != \"\" { out = append(out, s) } }; return }"},
	{name: "recursion", code: "$out := $down($in, 3)", decls: "func $down(l []string, n int) []string { if n == 0 { return l }; return $down(l, n-1) }"},
	{name: "records", code: "var $rows []lib.Entry\nfor _, s := range $in { $rows = append($rows, lib.Entry{Word: s}) }\nvar $out []string\nfor _, e := range $rows { $out = append($out, e.Word) }"},
	{name: "one producer", code: "$c := make(chan string)\ngo func() { defer close($c); for _, s := range $in { $c <- s } }()\nvar $out []string\nfor s := range $c { $out = append($out, s) }"},
	{name: "sorted copy unused", code: "sort.Strings(slices.Clone($in))\n$out := $in"},
}

var cures = []piece{
	{name: "sort.Strings", code: "sort.Strings($in)\n$out := $in"},
	{name: "slices.Sorted", code: "$out := slices.Sorted(slices.Values($in))"},
	{name: "sort by alias", code: "$out := $in\nslices.Sort($in)"},
	{name: "sort in other package", code: "lib.Order(&$in)\n$out := $in"},
	{name: "sort.Sort", code: "sort.Sort(sort.Reverse(sort.StringSlice($in)))\n$out := $in"},
	{name: "tie-break", code: "slices.SortFunc($in, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })\n$out := $in"},
	{name: "deferred sort", code: "$out := $tidy($in)", decls: "func $tidy(l []string) (out []string) { defer func() { sort.Strings(out) }(); return append(out, l...) }"},
	{name: "through a set", code: "$set := map[string]bool{}\nfor _, s := range $in { $set[s] = true }\n$out := slices.Sorted(maps.Keys($set))"},
	{name: "only counted", code: "$out := append(in.Names(), strconv.Itoa(len($in)))"},
}

var spoilers = []piece{
	{name: "cut", code: "$out := $in[:min(3, len($in))]"},
	{name: "cut in other package", code: "$out := lib.First($in, 3)"},
	{name: "tied sort", code: "sort.Slice($in, func(i, j int) bool { return len($in[i]) < len($in[j]) })\n$out := $in"},
	{name: "dedupe", code: "$seen := map[int]bool{}\nvar $out []string\nfor _, s := range $in { if !$seen[len(s)] { $seen[len(s)] = true; $out = append($out, s) } }"},
	{name: "numbered", code: "var $out []string\nfor i, s := range $in { $out = append($out, strconv.Itoa(i)+s) }"},
	{name: "joined", code: "$out := []string{strings.Join($in, \"+\")}"},
	{name: "reshuffled", code: "$set := map[string]int{\"p\": 1, \"q\": 1, \"r\": 1, \"s\": 1}\nfor _, s := range $in { $set[s]++ }\n$out := lib.Keys(in.Refill($set))"},
}

var sinks = []piece{
	{name: "text", code: "return strings.Join($in, \",\")"},
	{name: "Sprint", code: "return fmt.Sprint($in)"},
	{name: "builder", code: "var $b strings.Builder\nfor _, s := range $in { $b.WriteString(s) }\nreturn $b.String()"},
	{name: "sha256", code: "return fmt.Sprintf(\"%x\", sha256.Sum256([]byte(strings.Join($in, \"\"))))"},
	{name: "hash in loop", code: "$h := fnv.New64()\nfor _, s := range $in { io.WriteString($h, s) }\nreturn fmt.Sprint($h.Sum64())"},
	{name: "hash in other package", code: "return in.Hash($in...).Text"},
	{name: "writer", code: "for _, s := range $in { lib.Line(w, s) }\nreturn \"\""},
	{name: "JSON", code: "json.NewEncoder(w).Encode(map[string]any{\"list\": $in})\nreturn \"\""},
	{name: "buffer", code: "var $b bytes.Buffer\nlib.Dump(&$b, $in)\n$b.WriteTo(w)\nreturn \"\""},
	{name: "length", code: "return strconv.Itoa(len($in))"},
	{name: "set", code: "$set := map[string]bool{}\nfor _, s := range $in { $set[s] = true }\nreturn fmt.Sprint($set)"},
}
