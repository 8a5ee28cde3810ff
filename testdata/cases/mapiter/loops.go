package mapiter

import (
	"bytes"
	"fmt"
	"go/format"
	"hash/fnv"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func LeakyConcat() string {
	text := ""
	for k := range in.Counts() { // want `map order of in.Counts\(\) reaches the text that LeakyConcat returns`
		text = fmt.Sprintf("%s,%s", text, k)
	}
	return text
}

func CleanSameText() string {
	text := ""
	for range in.Counts() {
		text += "?,"
	}
	return text
}

func CleanPlaceholders() string {
	var marks []string
	i := 0
	for range in.Counts() {
		i++
		marks = append(marks, "$"+strconv.Itoa(i))
	}
	return strings.Join(marks, ",")
}

func LeakyHashInLoop() in.Result {
	h := fnv.New64()
	for k := range in.Counts() { // want `reaches the hash in h.Write`
		h.Write([]byte(k))
	}
	return in.Result{Text: fmt.Sprint(h.Sum64())}
}

func CleanHashResetAtEnd() string {
	h, sum := fnv.New64(), uint64(0)
	for k := range in.Counts() {
		h.Write([]byte(k))
		sum += h.Sum64()
		h.Reset()
	}
	return fmt.Sprint(sum)
}

func LeakyPolynomial() string {
	h := 0
	for _, n := range in.Counts() { // want `map order of in\.Counts\(\) reaches the text`
		h = h*31 + n
	}
	return strconv.Itoa(h)
}

func CleanSums() string {
	sum, bits, most := 0, 0, 0
	for k, n := range in.Counts() {
		sum = (sum + n*len(k)) % 1000
		bits |= 1 << n
		most = max(most, n)
	}
	return fmt.Sprint(sum, bits, most)
}

func LeakyFloatSum() in.Result {
	sum := 0.0
	for k, n := range in.Counts() { // want `changes the rounding`
		sum += float64(k[0]) * 1e9 / float64(n+6)
	}
	return in.Hash(fmt.Sprint(sum))
}

func CleanFloatSumShown() string {
	sum := 0.0
	for _, n := range in.Counts() {
		sum += float64(n) / 7
	}
	return fmt.Sprintf("%.2f", sum)
}

func LeakyLastWins() string { return lastWord(in.Counts()) }

func lastWord(counts map[string]int) string {
	var last *lib.Entry
	for k, n := range counts { // want `decides which entry`
		last = &lib.Entry{Word: k, Count: n}
	}
	return last.Word
}

func CleanLeastKey() string {
	least := ""
	for k := range in.Counts() {
		if least == "" || k < least {
			least = k
		}
	}
	return least
}

func LeakyFirstMatch() string {
	for k, n := range in.Counts() { // want `decides which entry`
		if n > 2 {
			return k
		}
	}
	return ""
}

func CleanMatchOnKey() string {
	for k, n := range in.Counts() {
		if k != "cat" {
			continue
		}
		return strconv.Itoa(n)
	}
	return ""
}

func CleanSwitchOnKey() string {
	var a, b int
	for k, n := range in.Counts() {
		switch k {
		case "ant":
			a = n
		case "eel":
			b = n
		}
	}
	return fmt.Sprint(a, b)
}

var extensions = map[string]string{".go": "Go", ".rs": "Rust"}

func CleanMatchInTable() string {
	for suffix, language := range extensions {
		if strings.HasSuffix("a.go", suffix) {
			return language
		}
	}
	return ""
}

func LeakyNumbered() string {
	ids, next := map[string]int{}, 0
	for k := range in.Counts() { // want `decides the numbers`
		ids[k] = next
		next++
	}
	return fmt.Sprint(ids)
}

func CleanCountedByGroup() string {
	sizes := map[int]int{}
	for _, n := range in.Counts() {
		sizes[n]++
	}
	return fmt.Sprint(sizes)
}

func LeakyGrouped() string {
	groups := map[int]*lib.List{}
	for k, n := range in.Counts() { // want `map order of in\.Counts\(\) reaches the text`
		if groups[n] == nil {
			groups[n] = new(lib.List)
		}
		groups[n].Add(k)
	}
	return fmt.Sprint(groups[5].Items())
}

func CleanGroupsSorted() string {
	groups := map[int][]string{}
	for k, n := range in.Counts() {
		groups[n] = append(groups[n], k)
	}
	for n, names := range groups {
		groups[n] = slices.Sorted(slices.Values(names))
	}
	return fmt.Sprint(groups)
}

func CleanAppendUnderOwnKey() string {
	lists, prefix := map[string][]string{}, []string{"x"}
	for k := range in.Counts() {
		lists[k] = append(lists[k], k)
		lists[k+"!"] = append(prefix[:1:1], k)
	}
	return fmt.Sprint(lists)
}

func LeakyFirstOfGroup() string {
	first := map[int]string{}
	for k, n := range in.Counts() { // want `map order of in\.Counts\(\) decides which entry reaches the text`
		if _, ok := first[n]; !ok {
			first[n] = k
		}
	}
	return fmt.Sprint(first)
}

func CleanLeastOfGroup() string {
	least := map[int]string{}
	for k, n := range in.Counts() {
		if old, ok := least[n]; !ok || k < old {
			least[n] = k
		}
	}
	return fmt.Sprint(least)
}

func LeakyLimit() string {
	var some []string
	for k := range in.Counts() { // want `decides which entries`
		some = append(some, k)
		if len(some) == 3 {
			break
		}
	}
	sort.Strings(some)
	return fmt.Sprint(some)
}

func CleanLimitIsAnError() string {
	var all []string
	for k := range in.Counts() {
		if len(all) > 100 {
			panic("too many")
		}
		all = append(all, k)
	}
	sort.Strings(all)
	return fmt.Sprint(all)
}

func LeakyDedupeByLength() string {
	var kept []string
	seen := map[int]bool{}
	for k := range in.Counts() { // want `decides which entries`
		if seen[len(k)] {
			continue
		}
		seen[len(k)] = true
		kept = append(kept, k)
	}
	sort.Strings(kept)
	return fmt.Sprint(kept)
}

func CleanDedupe() string {
	var kept []int
	for _, n := range in.Counts() {
		if !slices.Contains(kept, n) {
			kept = append(kept, n)
		}
	}
	sort.Ints(kept)
	return fmt.Sprint(kept)
}

func LeakyChosenConstants() string {
	var b strings.Builder
	for _, n := range in.Counts() { // want `map order of in\.Counts\(\) reaches the text`
		sign := "-"
		if n > 2 {
			sign = "+"
		}
		b.WriteString(sign)
	}
	return b.String()
}

func CleanScratchBuffer() string {
	out := map[string]string{}
	var scratch []byte
	for k := range in.Counts() {
		scratch = append(scratch[:0], k...)
		out[k] = string(scratch)
	}
	return fmt.Sprint(out)
}

func LeakyReflect() string {
	var names []string
	for iter := reflect.ValueOf(in.Counts()).MapRange(); iter.Next(); { // want `map order of reflect\.ValueOf\(in\.Counts\(\)\) reaches the text`
		names = append(names, iter.Key().String())
	}
	return fmt.Sprint(names)
}

func CleanReflectSorted() string {
	keys := reflect.ValueOf(in.Counts()).MapKeys()
	sort.Slice(keys, func(i, j int) bool { return keys[i].String() < keys[j].String() })
	return keys[0].String()
}

func LeakyGoto() string {
	var keys []string
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the text`
		keys = append(keys, k)
	}
	if len(keys) > 3 {
		goto done
	}
	return ""
done:
	return fmt.Sprint(keys)
}

func LeakyCode() string {
	var b bytes.Buffer
	b.WriteString("package p\n")
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the code that format\.Source generates`
		fmt.Fprintf(&b, "var %s int\n", k)
	}
	code, _ := format.Source(b.Bytes())
	return string(code)
}

func CleanImportBlock() string {
	var b bytes.Buffer
	b.WriteString("package p\nimport (\n")
	for k := range in.Counts() {
		fmt.Fprintf(&b, "%q\n", k)
	}
	b.WriteString(")\n")
	code, _ := format.Source(b.Bytes())
	return string(code)
}
