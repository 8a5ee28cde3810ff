package mapiter

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func LeakyPrepended() in.Result {
	var keys []string
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		keys = append([]string{k}, keys...)
	}
	return in.Hash(keys...)
}

func sortedWith(list []string, s string) []string {
	return slices.Sorted(slices.Values(append(list, s)))
}

func CleanMergedInOrder() in.Result {
	var keys []string
	for k := range in.Counts() {
		keys = sortedWith(keys, k)
	}
	return in.Hash(keys...)
}

func LeakyEitherConstant() string {
	var b strings.Builder
	for _, n := range in.Counts() { // want `map order of in\.Counts\(\) reaches the text`
		if n > 2 {
			b.WriteString("+")
		} else {
			b.WriteString("-")
		}
	}
	return b.String()
}

func CleanOneConstant() string {
	var b strings.Builder
	for _, n := range in.Counts() {
		if n > 2 {
			b.WriteString("+")
		}
	}
	return b.String()
}

func keyOf(m map[string]int, want int) string {
	for k, n := range m { // want `map order of m decides which entry reaches the text`
		if n == want {
			return k
		}
	}
	return ""
}

func LeakyLookupByValue() string {
	return keyOf(in.Counts(), 5)
}

func CleanLookupByInterval() string {
	at := 7
	for name, span := range map[string][2]int{"low": {0, 5}, "high": {5, 10}} {
		if span[0] <= at && at < span[1] {
			return name
		}
	}
	return ""
}

func CleanSpellingsOfOneSetting() in.Result {
	var urls []string
	for k, v := range map[string]string{"url": "a", "name": "b"} {
		switch k {
		case "url", "address":
			urls = append(urls, v)
		}
	}
	return in.Hash(urls...)
}

func LeakySeveralKeys() in.Result {
	var found []string
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		switch k {
		case "ant", "cat", "fox", "jay":
			found = append(found, k)
		}
	}
	return in.Hash(found...)
}

func CleanAllMustAgree() string {
	common := ""
	for _, v := range map[int]string{1: "a", 2: "a"} {
		if common != "" && common != v {
			return ""
		}
		common = v
	}
	return common
}

func CleanDuplicateIsAnError() string {
	names := map[string]int{}
	for n, name := range map[int]string{1: "a", 2: "b"} {
		if _, ok := names[name]; ok {
			panic("duplicate")
		}
		names[name] = n
	}
	return fmt.Sprint(names)
}

func CleanSingleEntry() string {
	one, text := map[string]int{"a": 1}, ""
	for k := range one {
		text += k
	}
	return text
}

func CleanGreatestOfGroup() string {
	greatest := map[int]string{}
	for k := range in.Counts() {
		greatest[len(k)] = max(greatest[len(k)], k)
	}
	return fmt.Sprint(greatest)
}

func LeakyLastOfGroup() string {
	last := map[int]string{}
	for k := range in.Counts() { // want `map order of in\.Counts\(\) decides which entry reaches the text`
		last[len(k)] = k
	}
	return fmt.Sprint(last)
}

func CleanSharedBackingArray() string {
	room, out := make([]string, 20), map[string][]string{}
	for k := range in.Counts() {
		n := copy(room, []string{k})
		out[k], room = room[:n:n], room[n:]
	}
	return fmt.Sprint(out)
}

type group struct{ name string }

type element struct {
	name  string
	group *group
}

func CleanAnyEntryLeadsToTheGroup() string {
	g := &group{"g"}
	var some *element
	for _, e := range map[int]*element{1: {"a", g}, 2: {"b", g}} {
		some = e
		break
	}
	return some.group.name
}

func CleanReplacer() string {
	var pairs []string
	for k := range in.Counts() {
		pairs = append(pairs, "{"+k+"}", k)
	}
	return strings.NewReplacer(pairs...).Replace("{ant}")
}

var page = template.Must(template.New("").Parse("{{.Names}}"))

func LeakyTemplate() in.Result {
	return in.Capture(func(w io.Writer) {
		page.Execute(w, struct{ Names []string }{lib.Keys(in.Counts())}) // want `map order of m .* reaches the encoder in page\.Execute`
	})
}

func CleanTemplateImports() in.Result {
	return in.Capture(func(w io.Writer) {
		page.Execute(w, struct{ Names, Imports []string }{in.Names(), lib.Keys(in.Counts())})
	})
}

func Outline(v any) string {
	m, ok := v.(map[string]any)
	if !ok {
		return fmt.Sprint(v)
	}
	var b strings.Builder
	for _, k := range lib.Keys(m) { // want `the text that Outline returns`
		b.WriteString(Outline(m[k]))
	}
	return b.String()
}

func LeakyRecursiveText() string {
	return Outline(map[string]any{"a": 1, "b": 2, "c": 3, "d": 4})
}

func CleanComparedWithNew() bool {
	return reflect.DeepEqual(&pair{shuffled: lib.Keys(in.Counts())}, new(pair))
}

func CleanPointersToSlots() string {
	rows, i := make([]lib.Entry, 20), 0
	var list []*lib.Entry
	for k := range in.Counts() {
		row := &rows[i]
		row.Word = k
		list = append(list, row)
		i++
	}
	slices.SortFunc(list, func(a, b *lib.Entry) int { return strings.Compare(a.Word, b.Word) })
	return list[0].Word
}

func LeakyDeferredInLoop() in.Result {
	return in.Capture(func(w io.Writer) {
		for k := range in.Counts() { // want `reaches the output`
			defer fmt.Fprint(w, k)
		}
	})
}

func CleanDeferredSorts() string {
	groups := map[int][]string{}
	for k, n := range in.Counts() {
		groups[n] = append(groups[n], k)
	}
	func() {
		for _, names := range groups {
			defer slices.Sort(names)
		}
	}()
	return fmt.Sprint(groups)
}

func CleanStartedWithFirst() in.Result {
	var copied map[string]int
	var keys []string
	for k, n := range in.Counts() {
		if copied == nil {
			copied = map[string]int{k: n}
		} else {
			copied[k] = n
		}
		if len(keys) > 0 {
			keys = append(keys, k)
		} else {
			keys = []string{k}
		}
	}
	slices.Sort(keys)
	return in.Hash(fmt.Sprint(copied, keys))
}

func LeakyStartedWithFirst() in.Result {
	var keys []string
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		if keys == nil {
			keys = []string{k}
		} else {
			keys = append(keys, k)
		}
	}
	return in.Hash(keys...)
}

func CleanTableInPlace() string {
	for format, magic := range map[string]string{"gif": "GIF8", "pdf": "%PDF"} {
		if strings.HasPrefix("%PDF-1.7", magic) {
			return format
		}
	}
	return ""
}

func LeakyTableInPlace() (text string) {
	for format := range map[string]string{"gif": "GIF8", "pdf": "%PDF", "zip": "PK", "exe": "MZ"} { // want `map order of map\[string\]string\{…\} reaches the text`
		text += format
	}
	return text
}

type Checker struct{ missing []string }

func (c *Checker) Load() {
	c.missing = nil
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		c.missing = append(c.missing, k)
	}
}

func (c *Checker) Sum() in.Result { return in.Hash(c.missing...) }

// The leak is reported once, in Load.
func LeakyBothEnds() in.Result {
	var c Checker
	c.Load()
	return c.Sum()
}

type Registry struct{ names []string }

func (r *Registry) load() {
	r.names = nil
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		r.names = append(r.names, k)
	}
}

// Both methods start one leak.
func (r *Registry) Open()          { r.load() }
func (r *Registry) Reload()        { r.load() }
func (r *Registry) Sum() in.Result { return in.Hash(r.names...) }

type mount struct{ prefix string }

func (m mount) resolve(path string) (string, bool) { return strings.CutPrefix(path, m.prefix) }

func CleanAskedEach() string {
	for _, m := range maps.Collect(slices.All([]mount{{"/a"}, {"/b"}, {"/c"}})) {
		if rest, ok := m.resolve("/b/file"); ok {
			return m.prefix + rest
		}
	}
	return ""
}

func (m mount) accept(path string) error {
	if !strings.HasPrefix(path, m.prefix) {
		return fmt.Errorf("not under %s", m.prefix)
	}
	return nil
}

func acceptor(mounts map[string]mount, path string) string {
	var err error
	for name, m := range mounts {
		if err = m.accept(path); err == nil {
			return name
		}
	}
	for name, m := range mounts {
		if m.accept(path) == nil {
			return name
		}
	}
	if err = (mount{}).accept(path); err == nil {
		return "root"
	}
	for _, m := range []mount{{"/tmp"}} {
		err = m.accept(path)
	}
	return ""
}

func CleanAcceptedByOne() string {
	return acceptor(map[string]mount{"a": {"/a"}, "b": {"/b"}, "c": {"/c"}}, "/b/file")
}

func LeakyFirstAccepted() string { return firstAccepted(in.Counts(), mount{}) }

func firstAccepted(counts map[string]int, m mount) string {
	for name := range counts { // want `decides which entry`
		if m.accept(name) == nil {
			return name
		}
	}
	return ""
}

func LeakyFirstSuffix() string { return firstStem(in.Counts()) }

func firstStem(counts map[string]int) string {
	for name := range counts { // want `decides which entry`
		if rest, ok := strings.CutSuffix(name, "t"); ok {
			return rest
		}
	}
	return ""
}

func headers() (names []string) {
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		names = append(names, k)
	}
	return names
}

func sign(names []string) in.Result { return in.Hash(names...) }

// Many calls lead one order into one hash.
func LeakyGet() in.Result    { return sign(headers()) }
func LeakyPut() in.Result    { return sign(headers()) }
func LeakyPost() in.Result   { return sign(headers()) }
func LeakyDelete() in.Result { return sign(headers()) }

type peer struct{ ID, Name, Endpoint string }

func CleanEditsOneAndNamesAnother() in.Result {
	peers, ours := map[string]peer{"a": {ID: "a", Name: "x"}, "b": {ID: "b", Name: "y"}}, ""
	edit, self := peer{ID: in.Slow("a"), Endpoint: "e"}, in.Slow("b")
	for i := range peers {
		p := peers[i]
		if p.ID == edit.ID {
			p.Endpoint = edit.Endpoint
			peers[edit.ID] = p
		}
		if p.ID == self {
			ours = p.Name
		}
	}
	return in.Hash(ours, peers["a"].Endpoint)
}
