package mapiter

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/cases/in"
)

type blob struct {
	Kind, Owner string
	Tags        []string
	Size        int
}

func manifest() map[string]blob {
	return map[string]blob{
		"c1": {"config", "ann", []string{"main"}, 1},
		"l1": {"layer", "ann", []string{"base", "os"}, 20},
		"l2": {"layer", "ann", []string{"app", "os"}, 30},
	}
}

func CleanKindInAMapFromElsewhere() string {
	var config string
	for name, b := range manifest() {
		switch b.Kind {
		case "config", "legacy config":
			config = name
		}
	}
	return config
}

func LeakyKindInAnyMap() string { return lastLayer(manifest()) }

func lastLayer(blobs map[string]blob) (layer string) {
	for name, b := range blobs { // want `decides which entry`
		if b.Kind == "layer" {
			layer = name
		}
	}
	return layer
}

func CleanKeyWithAKnownPrefix() string {
	for name := range manifest() {
		if !strings.HasPrefix(name, "c") {
			continue
		}
		return name
	}
	return ""
}

func LeakyKeyThatIsAPrefix() string {
	path := in.Slow("ant, bee and cat")
	for name := range in.Counts() { // want `decides which entry`
		if strings.Contains(path, name) {
			return name
		}
	}
	return ""
}

func CleanHolderOfATag() string {
	tag := in.Slow("app")
	for name, b := range manifest() {
		if slices.Contains(b.Tags, tag) {
			return name
		}
	}
	return ""
}

func LeakyFirstWithoutATag() string {
	tag := in.Slow("app")
	for name, b := range manifest() { // want `decides which entry`
		if !slices.Contains(b.Tags, tag) {
			return name
		}
	}
	return ""
}

func LeakyEitherTestPasses() string {
	for name, b := range manifest() { // want `decides which entry`
		if b.Kind == "config" || b.Size > 10 {
			return name
		}
	}
	return ""
}

func LeakyOneOfTheMostCommon() string {
	counts, most := map[int]int{}, 0
	for _, name := range in.Names() {
		counts[int(name[0])%2]++
		counts[int(name[0])%2+2]++
	}
	for _, n := range counts {
		most = max(most, n)
	}
	for class, n := range counts { // want `decides which entry`
		if n == most {
			return fmt.Sprint(class)
		}
	}
	return ""
}

func CleanWhatAllValuesShare() string {
	for _, b := range manifest() {
		return b.Owner
	}
	return ""
}

func LeakyValueOfAnyMap() string { return fmt.Sprint(anyCount(in.Counts())) }

func anyCount(counts map[string]int) int {
	for _, n := range counts { // want `decides which entry`
		return n
	}
	return 0
}

func CleanMatchesAreCounted() string { return onlyAbove(manifest(), 25) }

func onlyAbove(blobs map[string]blob, size int) string {
	found, matches := "", 0
	for name, b := range blobs {
		if b.Size > size {
			found = name
			matches++
		}
	}
	if matches != 1 {
		return "ambiguous"
	}
	return found
}

func LeakyMatchesAreOnlyShown() string {
	found, matches := "", 0
	for name, b := range manifest() { // want `decides which entry`
		if b.Size > 10 {
			found = name
			matches++
		}
	}
	return fmt.Sprint(found, matches)
}

type storage struct{ backends, mirrors map[string]int }

func (s storage) validate() error {
	if len(s.backends) > 1 {
		return errors.New("one backend at most")
	}
	if len(s.mirrors) > 1 {
		s.mirrors["spare"] = 0
	}
	return nil
}

func CleanFieldThatMustHoldOne() string {
	return BackendOf(storage{backends: map[string]int{"disk": 1}})
}

func BackendOf(s storage) string {
	if s.validate() != nil {
		return ""
	}
	for name := range s.backends {
		return name
	}
	return ""
}

func LeakyFieldThatMayHoldSeveral() string { return MirrorOf(storage{mirrors: in.Counts()}) }

func MirrorOf(s storage) string {
	for name := range s.mirrors { // want `decides which entry`
		return name
	}
	return ""
}

func load(patterns []string) (names []string) {
	for _, pattern := range patterns {
		if pattern != "all" {
			names = append(names, pattern)
			continue
		}
		for name := range in.Counts() {
			names = append(names, name)
		}
	}
	return names
}

func CleanOneAskedFor() string { return load([]string{in.Slow("cat")})[0] }

func LeakyFirstOfSeveralAskedFor() string {
	return load([]string{in.Slow("all"), "cat"})[0] // want `decides which entry`
}

func LeakyFirstWithNoCount() string {
	for name, n := range in.Counts() { // want `decides which entry`
		if n%2 == 0 {
			return name
		}
	}
	return ""
}

func CleanWrittenAfterTheOthersAreSkipped() in.Result {
	return in.Capture(func(w io.Writer) {
		want := in.Slow("config")
		for name, b := range manifest() {
			if b.Kind != want {
				continue
			}
			fmt.Fprintln(w, name)
			return
		}
	})
}

func LeakyAllWrittenThatAreNotSkipped() in.Result {
	return in.Capture(func(w io.Writer) {
		want := in.Slow("layer")
		for name, b := range manifest() { // want `map order`
			if b.Kind != want {
				continue
			}
			fmt.Fprintln(w, name)
		}
	})
}

func abbreviations() map[string]string {
	return map[string]string{"ca": "sign,cert", "tls": "sign,key"}
}

func CleanReplacedByItsShortName() string {
	s := in.Slow("sign,key")
	for short, long := range abbreviations() {
		if long == s {
			s = short
		}
	}
	return s
}

func owners() map[string]bool {
	all := map[string]bool{}
	for _, b := range manifest() {
		all[b.Owner] = true
	}
	return all
}

func CleanLengthInAVariable() string {
	all := owners()
	n := len(all)
	if n == 1 {
		for owner := range all {
			return owner
		}
	}
	return "several"
}

func LeakyLengthOfAnotherMap() string { return anyIfOneOwner(owners(), in.Counts()) }

func anyIfOneOwner(all map[string]bool, counts map[string]int) string {
	n := len(all)
	if n == 1 {
		for name := range counts { // want `decides which entry`
			return name
		}
	}
	return "several"
}

func CleanCompactedToOne() string {
	if counts := slices.Compact(slices.Collect(maps.Values(in.Counts()))); len(counts) == 1 {
		return fmt.Sprint(counts[0])
	}
	return "several"
}

type peerID string

func (p peerID) checksum() []byte {
	sum := sha256.Sum256([]byte(p))
	return sum[:4]
}

func (p peerID) String() string { return fmt.Sprintf("%s-%x", string(p), p.checksum()) }

func anyPeer(peers map[string]int) peerID {
	for name := range peers {
		return peerID(name)
	}
	return ""
}

func CleanChecksumInALoggedName() int {
	log.New(io.Discard, "", 0).Print("asking ", anyPeer(in.Counts()).String())
	return 0
}

func LeakyChecksumOfAPick() string { return checksumOfAny(in.Counts()) }

func checksumOfAny(peers map[string]int) string {
	var peer peerID
	for name := range peers { // want `decides which entry`
		peer = peerID(name)
		break
	}
	return fmt.Sprint(peer.checksum())
}

func ask(peers map[string]int) string {
	return strings.TrimRight(string(anyPeer(peers)), "abcdefghijklmnopqrstuvwxyz")
}

func CleanPickFarFromItsLoop() in.Result {
	return in.Hash(ask(map[string]int{"1a": 0, "1b": 0, "1c": 0}))
}

type roster struct{ names []string }

func (r *roster) refresh(latest []string) {
	if !reflect.DeepEqual(r.names, latest) {
		r.names = latest
	}
}

type poller struct{ roster *roster }

func (p *poller) poll() { p.roster.refresh(in.Names()) }

type daemon struct{ poller *poller }

func (d *daemon) tick() { d.poller.poll() }

func CleanChangeLookedForFarAway() in.Result {
	r := &roster{slices.Collect(maps.Keys(in.Counts()))}
	(&daemon{&poller{r}}).tick()
	return in.Hash(fmt.Sprint(len(r.names)))
}

func CleanOnlyKeyOfADecodedObject() string {
	var doc any = map[string]any{in.Slow("pod"): nil}
	name := ""
	switch v := doc.(type) {
	case map[string]any:
		for k := range v {
			name = k
		}
	case string:
		name = v
	}
	return name
}

func LeakyKeysOfADecodedObject() string {
	var doc any = in.Counts()
	names := ""
	if v, ok := doc.(map[string]int); ok {
		for k := range v { // want `reaches the text`
			names += k
		}
	}
	return names
}

func LeakyMatchInADecodedObject() string {
	var doc any = in.Counts()
	if v, ok := doc.(map[string]int); ok {
		for k, n := range v { // want `decides which entry`
			if n > 0 {
				return k
			}
		}
	}
	return ""
}

type createOptions struct{ credential, labels map[string]int }

func (o *createOptions) Validate() error {
	if len(o.credential) > 1 {
		return errors.New("one credential at most")
	}
	return nil
}

func SecretOf(o createOptions) (secret string) {
	for name := range o.credential {
		secret = name
		break
	}
	return secret
}

func LabelOf(o createOptions) (label string) {
	for name := range o.labels { // want `decides which entry`
		label = name
		break
	}
	return label
}

func rootOf(devices map[string]int) (string, error) {
	root := ""
	for name, size := range devices {
		if size > 1 {
			if root != "" {
				return "", errors.New("two roots")
			}
			root = name
		}
	}
	return root, nil
}

func CleanSecondMatchRejected() string {
	root, _ := rootOf(map[string]int{"a": 1, "b": 2, "c": 0})
	return root
}

func lastLarge(devices map[string]int, stop bool) (string, error) {
	root := ""
	for name, size := range devices { // want `decides which entry`
		if size > 0 {
			if stop {
				return "", errors.New("stopped")
			}
			root = name
		}
	}
	return root, nil
}

func LeakyFailureForAnotherReason() string {
	root, _ := lastLarge(in.Counts(), false)
	return root
}

func CleanOnlyEntryOfARow() (host string) {
	rows := []struct{ records map[string]string }{{map[string]string{in.Slow("host"): "::1"}}}
	for name := range rows[0].records {
		host = name
	}
	return host
}

func commonFactor(shards map[string]int) (int, error) {
	factor, first := 0, true
	for _, n := range shards {
		if first {
			factor, first = n, false
		} else if n != factor {
			return 0, errors.New("the shards disagree")
		}
	}
	return factor, nil
}

func CleanOthersComparedWithTheFirst() string {
	factor, _ := commonFactor(in.Counts())
	return fmt.Sprint(factor)
}

func CleanSearchInPlace() string {
	var name string
	var n int
	for name, n = range map[string]int{"a": 1, "b": 2, "c": 3} {
		if n == 2 {
			break
		}
	}
	return name
}

func LeakyFirstInPlace() string { return firstInPlace(in.Counts()) }

func firstInPlace(counts map[string]int) (name string) {
	for name = range counts { // want `decides which entry`
		break
	}
	return name
}

func LeakyComparedWithAConstant() (last string) {
	for v := range in.Counts() { // want `decides which entry`
		if strings.Compare("a", v) < 0 {
			last = v
		}
	}
	return last
}

type folder struct {
	name     string
	children map[string]*folder
}

func collapse(dir *folder) {
	for len(dir.children) == 1 {
		for _, child := range dir.children {
			dir.name, dir.children = dir.name+"/"+child.name, child.children
		}
	}
}

func CleanLoopWhileOneEntry() string {
	root := &folder{"a", map[string]*folder{"b": {name: "b"}}}
	collapse(root)
	return root.name
}

func LeakyLoopWhileSomeEntries() (path string) {
	names := in.Counts()
	for len(names) > 1 {
		for name := range names { // want `reaches the text`
			path += name
		}
		names = nil
	}
	return path
}

func onState(states map[string]int) (on string) {
	for name := range states {
		if name != "off" {
			on = name
		}
	}
	return on
}

func CleanTheOtherKey() string { return onState(map[string]int{"off": 0, "yes": 1}) }

func otherLarge(sizes map[string]int) (other string) {
	for name, n := range sizes { // want `decides which entry`
		if name != "ant" && n > 2 {
			other = name
		}
	}
	return other
}

func LeakyAnotherKeyThatFits() string { return otherLarge(in.Counts()) }

func LeakyAllOtherKeys() (text string) {
	for name := range in.Counts() { // want `reaches the text`
		if name != "ant" {
			text += name
		}
	}
	return text
}

type usage struct{ bytes, files int }

func (u *usage) add(o usage) { u.bytes, u.files = u.bytes+o.bytes, u.files+o.files }

func totalUsage(sizes map[string]int) (total *usage) {
	for _, n := range sizes {
		if total == nil {
			total = &usage{n, 1}
		} else {
			total.add(usage{n, 1})
		}
	}
	return total
}

func CleanStartedWithTheFirst() string { return fmt.Sprint(*totalUsage(in.Counts())) }

func firstUsage(sizes map[string]int) (first *usage) {
	others := 0
	for _, n := range sizes { // want `decides which entry`
		if first == nil {
			first = &usage{n, 1}
		} else {
			others += n
		}
	}
	return first
}

func LeakyOnlyTheFirst() string { return fmt.Sprint(*firstUsage(in.Counts())) }

type keyWatch struct{ key string }

func (w keyWatch) loadAll() map[string]int { return map[string]int{w.key: 1} }

func CleanOnlyEntryFromAMethod() string {
	for key := range (keyWatch{"gateway"}).loadAll() {
		return key
	}
	return ""
}

func drained(todo map[string]int) (done []string) {
	for len(todo) > 0 {
		for name := range todo {
			delete(todo, name)
			done = append(done, name)
			break
		}
	}
	return done
}

func CleanWorkListThenSorted() in.Result {
	return in.Hash(slices.Sorted(slices.Values(drained(in.Counts())))...)
}

func LeakyWorkListAsItIs() in.Result {
	return in.Hash(drained(in.Counts())...) // want `map order of todo .* reaches the hash`
}

func takenUntil(todo map[string]int, left int) (done []string) {
	for len(todo) > left {
		for name := range todo { // want `decides which entry`
			delete(todo, name)
			done = append(done, name)
			break
		}
	}
	slices.Sort(done)
	return done
}

func LeakyWorkListCutShort() in.Result { return in.Hash(takenUntil(in.Counts(), 6)...) }

var aliasTargets = map[string]map[string]bool{"latest": {"logs-7": true}}

func CleanOnlyMemberOfAGroup() string {
	for target := range aliasTargets["latest"] {
		return target
	}
	return ""
}

func LeakyAnyMemberOfAGroup() string {
	groups := map[int]map[string]bool{}
	for _, name := range in.Names() {
		if groups[len(name)] == nil {
			groups[len(name)] = map[string]bool{}
		}
		groups[len(name)][name] = true
	}
	for name := range groups[3] { // want `decides which entry`
		return name
	}
	return ""
}

type envelope map[string]*struct{ attributes map[string]string }

func (e envelope) attribute(name string) string {
	for _, body := range e {
		if body.attributes == nil {
			return ""
		}
		return body.attributes[name]
	}
	return ""
}

func PrintsFromTheOnlyBody(e envelope) { fmt.Println(e.attribute("id")) }

func PrintsTheOnlyResult(ids []string) {
	results := map[string]int{}
	for i, id := range ids {
		results[id] = i
	}
	var sole, some int
	if len(ids) == 1 {
		for _, sole = range results {
			break
		}
	}
	if len(ids) > 1 {
		for _, some = range results { // want `decides which entry`
			break
		}
	}
	fmt.Println(sole, some)
}

func CleanKeysWithoutTheirEnding() in.Result {
	owners := map[string]int{}
	for name, n := range map[string]int{"a_user": 1, "b_user": 2, "ab_user": 3} {
		owners[name[:len(name)-5]] = n
	}
	return in.Hash(fmt.Sprint(owners))
}

func LeakyKeysByTheirInitial() in.Result {
	owners := map[string]int{}
	for name, n := range map[string]int{"a_user": 1, "b_user": 2, "ab_user": 3} { // want `decides which entry`
		owners[name[:1]] = n
	}
	return in.Hash(fmt.Sprint(owners))
}
