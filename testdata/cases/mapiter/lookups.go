package mapiter

import (
	"fmt"
	"io"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"example.com/cases/in"
)

type host struct {
	name, alias string
	network     netip.Prefix
	pattern     *regexp.Regexp
	serves      func(string) bool
}

func (h *host) isCalled(name string) bool { return h.name == name || strings.EqualFold(h.alias, name) }
func (h *host) startsLike(s string) bool  { return h.name == s || strings.HasPrefix(h.alias, s) }

func hosts() map[string]*host {
	all := map[string]*host{}
	for i, name := range in.Names() {
		network := netip.PrefixFrom(netip.AddrFrom4([4]byte{10, byte(i)}), 16)
		all[name] = &host{name, "www." + name, network, regexp.MustCompile(name), func(s string) bool { return s == name }}
	}
	return all
}

func CleanOwnerOfAnAddress() string {
	addr := netip.MustParseAddr("10.3.0.1")
	for name, h := range hosts() {
		if h.network.Contains(addr) {
			return name
		}
	}
	return ""
}

func CleanHostThatServes() string {
	want := in.Slow("cat")
	for name, h := range hosts() {
		if h.serves(want) {
			return name
		}
	}
	return ""
}

func CleanHostByAnyOfItsNames() string {
	want := in.Slow("www.cat")
	for name, h := range hosts() {
		if !h.isCalled(want) {
			continue
		}
		return name
	}
	return ""
}

func LeakyHostThatStartsAlike() string {
	want := in.Slow("www")
	for name, h := range hosts() { // want `decides which entry`
		if h.startsLike(want) {
			return name
		}
	}
	return ""
}

func LeakyFirstPatternThatMatches() string {
	text := in.Slow("cat and dog")
	for name, h := range hosts() { // want `decides which entry`
		if h.pattern.MatchString(text) {
			return name
		}
	}
	return ""
}

func LeakyAllThatServe() string {
	var names []string
	addr := netip.MustParsePrefix("10.0.0.0/8")
	for name, h := range hosts() { // want `map order`
		if h.network.Overlaps(addr) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

type wide struct{ A, B, C, D, E, F, G, H, I, J, K, L, M string }

func put[K comparable, V any](m *map[K]V, k K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[k] = v
}

func CleanMapMadeOnFirstUse() in.Result {
	var all map[string]wide
	for name, w := range map[string]wide{"a": {A: "x"}, "b": {A: "y"}} {
		put(&all, name, wide{w.A + "", w.B + "", w.C + "", w.D + "", w.E + "", w.F + "", w.G + "", w.H + "", w.I + "", w.J + "", w.K + "", w.L + "", w.M + ""})
	}
	return in.Hash(all["a"].A)
}

type member struct{ IsLeader, IsVoter bool }

func members() map[string]member {
	return map[string]member{"a": {true, true}, "b": {false, true}, "c": {false, true}}
}

func CleanTheLeader() string {
	for name, m := range members() {
		if m.IsLeader {
			return name
		}
	}
	return ""
}

func LeakyAVoter() string {
	for name, m := range members() { // want `decides which entry`
		if m.IsVoter {
			return name
		}
	}
	return ""
}

type shelf struct{ books map[int][]string }

type library struct{ shelves map[string]shelf }

func newLibrary() library {
	return library{map[string]shelf{"a": {map[int][]string{1: {"x", "y"}}}, "b": {map[int][]string{2: {"x", "z"}}}, "c": {map[int][]string{2: {"w"}}}}}
}

func CleanWriteOfANestedMatch() in.Result {
	return in.Capture(func(w io.Writer) {
		for name, s := range newLibrary().shelves {
			if titles, ok := s.books[1]; ok {
				for _, title := range titles {
					if title == "y" {
						io.WriteString(w, name)
						return
					}
				}
			}
		}
	})
}

func LeakyWriteOfEachNestedMatch() in.Result {
	return in.Capture(func(w io.Writer) {
		for name, s := range newLibrary().shelves { // want `reaches the output`
			if titles, ok := s.books[2]; ok {
				for _, title := range titles {
					if title != "y" {
						io.WriteString(w, name)
						break
					}
				}
			}
		}
	})
}

type fork struct {
	ref  string
	size int
}

type branch struct{ forks map[string]fork }

func (b branch) refSize() int {
	for _, f := range b.forks {
		if f.ref != "" {
			return f.size
		}
	}
	return 0
}

func CleanAnyThatHasOne() string {
	return strconv.Itoa(branch{map[string]fork{"a": {"x", 32}, "b": {}, "c": {"y", 32}}}.refSize())
}

func firstRef(forks map[string]fork) string {
	for _, f := range forks { // want `decides which entry`
		if f.ref != "" {
			return f.ref
		}
	}
	return ""
}

func LeakyAnyThatHasOneInAParameter() string {
	return firstRef(map[string]fork{"a": {"x", 32}, "b": {}, "c": {"y", 32}})
}

func locate(schema string) (string, bool) { return schema + ".orders", schema == "cat" }

func CleanKeptAndThenTested() (table string) {
	for schema := range in.Counts() {
		var found bool
		table, found = locate(schema)
		if found {
			break
		}
	}
	return table
}

func lastTried(schemas map[string]int) (table string) {
	for schema, n := range schemas { // want `decides which entry`
		table, _ = locate(schema)
		if n > 2 {
			break
		}
	}
	return table
}

func LeakyKeptAndThenTestedInAParameter() string { return lastTried(in.Counts()) }

func CleanMatchThatContinuesOuterLoop() in.Result {
	refs := map[string]fork{"a": {"x", 1}, "b": {"y", 2}, "c": {"z", 3}}
	var owners []string
wanted:
	for _, ref := range []string{"z", "x"} {
		for name, f := range refs {
			if f.ref == ref {
				owners = append(owners, name)
				continue wanted
			}
		}
	}
	return in.Hash(owners...)
}

func LeakyNilCheckBeforeAPattern() string {
	b := struct{ patterns map[string]*regexp.Regexp }{map[string]*regexp.Regexp{"a": regexp.MustCompile("x"), "b": regexp.MustCompile("y"), "c": nil}}
	for name, pattern := range b.patterns { // want `decides which entry`
		if pattern != nil && pattern.MatchString("xy") {
			return name
		}
	}
	return ""
}

type fleet struct{ byID map[string]*host }

func (f *fleet) where(test func(*host) bool) (found []*host) {
	for _, h := range f.byID {
		if test(h) {
			found = append(found, h)
		}
	}
	return found
}

func CleanFirstOfALookup() in.Result {
	f, want := fleet{hosts()}, in.Slow("cat")
	return in.Hash(f.where(func(h *host) bool { return h.name == want })[0].alias)
}

func LeakyAllOfALookup() in.Result {
	f := fleet{hosts()}
	var names []string
	for _, h := range f.where(func(h *host) bool { return len(h.name) == 3 }) { // want `map order of f.byID .* reaches the hash`
		names = append(names, h.name)
	}
	return in.Hash(names...)
}

func LeakyFirstOverAThreshold() in.Result {
	var found []string
	for name, n := range in.Counts() { // want `decides which entry`
		if n > 2 {
			found = append(found, name)
		}
	}
	return in.Hash(found[0])
}

// spelled writes through a second slice of its buffer, which hides that the result depends on more than the length.
func spelled(id string) string {
	buf := make([]byte, 2*len(id))
	digits, out := buf[len(id):], buf[:len(id)]
	for i := range len(id) {
		digits[i] = id[i] % 64
	}
	last := len(id) - 1
	for i := range out {
		out[i] = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_"[buf[len(id)+last-i]]
	}
	return string(out)
}

func CleanKeysThatAreEncoded() in.Result {
	out := map[string]int{}
	for name, n := range in.Counts() {
		out[spelled(name)] = n
	}
	return in.Hash(fmt.Sprint(out))
}

func lengthOf(id string) int { return len(id) }

func LeakyKeysThatAreLengths() in.Result {
	out := map[int]int{}
	for name, n := range in.Counts() { // want `decides which entry`
		out[lengthOf(name)] = n
	}
	return in.Hash(fmt.Sprint(out))
}
