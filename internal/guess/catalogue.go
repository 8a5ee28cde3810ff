package guess

// The doubts. Their entries below say what each means.
const (
	CheckedForOne Doubt = 1 + iota
	AnyEntry
	TakesTheRest
	OneMatch
	UniqueKey
	NoTies
	LongestMatch
	Commutes
	FoundByIndex
	Regrouped
	Popped
	UnknownCall
	UnreadComparator
	SortedOnSomePaths
	SortedOnRequest
	SortedByHand
	SortedElsewhere
	SortedByServer
	ImportBlock
	Diagnostic
	OnlyLogged
	ReadBack
	Rounding
	OwnBusiness
	SameOrder
	AnyOrder
	OnPurpose
	Events
	Far
	OtherModule
	Generated
	NamedLikeALog
)

var catalogue = [...]Entry{
	CheckedForOne: {
		Name: "checked-for-one", Rule: Cardinality,
		Reason: "the code checks somewhere that there is one entry, or that all agree",
		Advice: "Make sure that the check holds on every path to this loop.",
		Example: `
func Only(m map[string]int) (name string) {
	count := 0
	for name = range m {
		count++
	}
	if count != 1 {
		panic("want one entry")
	}
	return name
}`,
	},
	AnyEntry: {
		Name: "any-entry", Rule: Cardinality,
		Reason: "the code takes any entry, so the map is likely to have one, or entries that are as good as each other",
		Advice: "If the entries can differ, choose one by a rule, such as the least key.",
		Example: `
func Region(load func() map[string]string) string {
	for _, region := range load() {
		return region
	}
	return ""
}`,
	},
	TakesTheRest: {
		Name: "takes-the-rest", Rule: Cardinality,
		Reason: "the code takes some entries here, and seems to come back for the others",
		Advice: "Check that all entries are handled, and that their order does not matter.",
		Example: `
func Lead(m map[string]int, visit func(int)) string {
	names := slices.Collect(maps.Keys(m))
	visit(len(names[1:]))
	return names[0]
}`,
	},
	OneMatch: {
		Name: "one-match", Rule: Selectivity,
		Reason: "the test looks like a lookup, which one entry passes",
		Advice: "If several entries can pass, range over the sorted keys.",
		Example: `
type User struct{ ID, Team string }

func TeamOf(users map[int]User, id string) string {
	for _, u := range users {
		if u.ID == id {
			return u.Team
		}
	}
	return ""
}`,
	},
	UniqueKey: {
		Name: "unique-key", Rule: Selectivity,
		Reason: "the entries are kept under a key that no two of them are likely to share",
		Advice: "If two entries can have the same key, decide which one wins.",
		Example: `
type User struct{ Email, Team string }

func Teams(users map[int]User) ([]byte, error) {
	teams := map[string]string{}
	for _, u := range users {
		teams[u.Email] = u.Team
	}
	return json.Marshal(teams)
}`,
	},
	NoTies: {
		Name: "no-ties", Rule: Selectivity,
		Reason: "the entries are ranked by something that no two of them are likely to share",
		Advice: "If two entries can be equal in it, break the tie by the map's key.",
		Example: `
type User struct{ Name, Team string }

func List(users map[int]User) string {
	list := slices.Collect(maps.Values(users))
	slices.SortFunc(list, func(a, b User) int { return strings.Compare(a.Name, b.Name) })
	return fmt.Sprint(list)
}`,
	},
	LongestMatch: {
		Name: "longest-match", Rule: Selectivity,
		Reason: "the entries seem to be prefixes of one text, so no two have the same length",
		Advice: "Check that two entries of one length cannot both match.",
		Example: `
func Route(routes map[string]string, path string) string {
	best := ""
	for prefix := range routes {
		if strings.HasPrefix(path, prefix) && len(prefix) > len(best) {
			best = prefix
		}
	}
	return best
}`,
	},
	Commutes: {
		Name: "commutes", Rule: Selectivity,
		Reason: "the entries are combined by an operation that is likely to give one result in any order",
		Advice: "If the operation depends on the order, range over the sorted keys.",
		Example: `
func Merged(m map[string]string, merge func(a, b string) string) (all string) {
	for _, v := range m {
		all = merge(all, v)
	}
	return all
}`,
	},
	FoundByIndex: {
		Name: "found-by-index", Rule: Selectivity,
		Reason: "the index is likely to have been found by a search of this list",
		Advice: "If the index comes from elsewhere, sort the list first.",
		Example: `
func At(m map[string]int, find func() int) string {
	names := slices.Collect(maps.Keys(m))
	return names[find()]
}`,
	},
	Regrouped: {
		Name: "regrouped", Rule: Selectivity,
		Reason: "the elements come in blocks and are dealt to groups, which are likely to be the same blocks",
		Advice: "If a group can get elements from two blocks, sort each group.",
		Example: `
type Pod struct{ Zone, Host string }

func ByZone(zones map[string][]Pod) ([]byte, error) {
	var all []Pod
	for _, pods := range zones {
		for _, p := range pods {
			all = append(all, p)
		}
	}
	groups := map[string][]string{}
	for _, p := range all {
		groups[p.Zone] = append(groups[p.Zone], p.Host)
	}
	return json.Marshal(groups)
}`,
	},
	Popped: {
		Name: "popped", Rule: Selectivity,
		Reason: "the list is used as a stack, so what a round has pushed is likely to be taken off again",
		Advice: "Check that each round leaves the stack as it found it.",
		Example: `
func Path(m map[string]int) string {
	var stack []string
	for k := range m {
		stack = append(stack, k)
		stack = stack[:len(stack)-1]
	}
	return strings.Join(stack, "/")
}`,
	},
	UnknownCall: {
		Name: "unknown-call", Rule: MaybeSorted,
		Reason: "the list goes to a call that detvet cannot follow, which may sort it",
		Advice: "If the call does not sort it, sort it yourself. If it does, mark the function or the interface's method with //detvet:sorts.",
		Example: `
func Digest(m map[string]int, prepare func([]string)) [32]byte {
	names := slices.Collect(maps.Keys(m))
	prepare(names)
	return sha256.Sum256([]byte(strings.Join(names, ",")))
}`,
	},
	UnreadComparator: {
		Name: "unread-comparator", Rule: MaybeSorted,
		Reason: "the entries are ranked by a comparison that detvet cannot read, which may leave no ties",
		Advice: "Check that it tells every two entries apart.",
		Example: `
func List(m map[string]int, comparator func() func(a, b string) int) string {
	return fmt.Sprint(slices.SortedFunc(maps.Keys(m), comparator()))
}`,
	},
	SortedOnSomePaths: {
		Name: "sorted-on-some-paths", Rule: MaybeSorted,
		Reason: "the list is sorted on some paths, and the others are likely to need no sort",
		Advice: "Check the paths that skip the sort, or sort on all of them.",
		Example: `
func List(m map[string]int, changed func() bool) string {
	names := slices.Collect(maps.Keys(m))
	if changed() {
		slices.Sort(names)
	}
	return strings.Join(names, ",")
}`,
	},
	SortedOnRequest: {
		Name: "sorted-on-request", Rule: MaybeSorted,
		Reason: "an argument says whether the list is sorted, and the caller is likely to have asked for what it needs",
		Advice: "Check the argument at this call.",
		Example: `
func names(m map[string]int, sorted bool) []string {
	list := slices.Collect(maps.Keys(m))
	if sorted {
		slices.Sort(list)
	}
	return list
}

func List(m map[string]int) string { return strings.Join(names(m, false), ",") }`,
	},
	SortedByHand: {
		Name: "sorted-by-hand", Rule: MaybeSorted,
		Reason: "the code moves or inserts elements in the way that a sort of its own does",
		Advice: "If it is a sort, mark its function with //detvet:sorts. If not, sort the list.",
		Example: `
func List(m map[string]int) string {
	names := slices.Collect(maps.Keys(m))
	for i := 1; i < len(names); i++ {
		for j := i; j > 0 && names[j] < names[j-1]; j-- {
			names[j], names[j-1] = names[j-1], names[j]
		}
	}
	return strings.Join(names, ",")
}`,
	},
	SortedElsewhere: {
		Name: "sorted-elsewhere", Rule: MaybeSorted,
		Reason: "another function sorts this field or variable, and may be called in between",
		Advice: "Check that it always is, or sort where the list is filled.",
		Example: `
type Index struct{ names []string }

func (x *Index) Load(m map[string]int) { x.names = slices.Collect(maps.Keys(m)) }
func (x *Index) Tidy()                 { slices.Sort(x.names) }
func (x *Index) Text() string          { return strings.Join(x.names, ",") }`,
	},
	SortedByServer: {
		Name: "sorted-by-server", Rule: MaybeSorted,
		Reason: "the client may ask the Kubernetes server, which sorts a list, and not a cache, which does not",
		Advice: "If the client is a manager's, sort the items by namespace and name.",
		Example: `
func Show(reader client.Reader, pods *struct{ Items []string }) {
	reader.List(context.TODO(), pods)
	fmt.Println(pods.Items)
}`,
	},
	ImportBlock: {
		Name: "import-block", Rule: MaybeSorted,
		Reason: "the lines seem to be those of an import block, which gofmt sorts",
		Advice: "Check that the lines are imports, with no blank line between them.",
		Example: `
func Source(paths map[string]bool) ([]byte, error) {
	var b bytes.Buffer
	b.WriteString("package p\nimport (\n")
	for path := range paths {
		fmt.Fprintf(&b, "%q\n", path)
	}
	b.WriteString(")\n")
	return format.Source(b.Bytes())
}`,
	},
	Diagnostic: {
		Name: "diagnostic", Rule: Audience,
		Reason: "the text seems to be about an error, a prompt or progress, and not the program's result",
		Advice: "If someone compares this text, sort first. To see all such findings, add log to the analyzer's -sinks flag.",
		Example: `
func Check(m map[string]int, err error) {
	if err != nil {
		fmt.Println("known names:", slices.Collect(maps.Keys(m)))
	}
}`,
	},
	OnlyLogged: {
		Name: "only-logged", Rule: Audience,
		Reason: "the encoding goes only to a log, an error or a decoder",
		Advice: "If it is also kept or compared, sort first.",
		Example: `
func Note(m map[string]int) {
	data, _ := json.Marshal(slices.Collect(maps.Keys(m)))
	log.Printf("%s", data)
}`,
	},
	ReadBack: {
		Name: "read-back", Rule: Audience,
		Reason: "whoever reads these bytes is likely to build a map from them again",
		Advice: "If the bytes are hashed, compared or kept in a repository, use an encoder that sorts.",
		Example: `
func Save(w io.Writer, m map[string]int) error { return gob.NewEncoder(w).Encode(m) }`,
	},
	Rounding: {
		Name: "rounding", Rule: Audience,
		Reason: "only the last digits of a sum differ, which seldom shows in print",
		Advice: "If the exact value matters, add in the order of the keys.",
		Example: `
func Total(m map[string]float64) string {
	sum := 0.0
	for _, v := range m {
		sum += v
	}
	return fmt.Sprint(sum)
}`,
	},
	OwnBusiness: {
		Name: "own-business", Rule: Audience,
		Reason: "the hash, the encoding or the comparison seems to be a detail of the function that makes it",
		Advice: "If its result is kept or acted on, sort first.",
		Example: `
type Tags []string

func (t Tags) String() string {
	data, _ := json.Marshal([]string(t))
	return string(data)
}

func Note(m map[string]int) { log.Print(Tags(slices.Collect(maps.Keys(m))).String()) }`,
	},
	SameOrder: {
		Name: "same-order", Rule: Audience,
		Reason: "each round uses the same order, and the hash or the text is only a key of a map that this function has made",
		Advice: "If the keys of that map are kept or shown, sort first.",
		Example: `
func Distinct(columns map[string]bool, rows []string) int {
	header := strings.Join(slices.Collect(maps.Keys(columns)), ",")
	seen := map[[32]byte]bool{}
	for _, row := range rows {
		seen[sha256.Sum256([]byte(header+row))] = true
	}
	return len(seen)
}`,
	},
	AnyOrder: {
		Name: "any-order", Rule: Audience,
		Reason: "a command, a database, a server or a Terraform set is likely to do the same for any order",
		Advice: "Sort first if the text is cached or compared, if a later item overrides an earlier one, or if rows are locked in this order.",
		Example: `
func Remove(files map[string]bool) error {
	return exec.Command("rm", slices.Collect(maps.Keys(files))...).Run()
}`,
	},
	OnPurpose: {
		Name: "on-purpose", Rule: Audience,
		Reason: "the time may be meant to show, as in a nonce, a signed timestamp or a report by local day",
		Advice: "If a retry or another machine must get the same key, take the time from the input, in UTC.",
		Example: `
func Key(order string) [32]byte {
	return sha256.Sum256(fmt.Append(nil, order, time.Now().Unix()))
}`,
	},
	Events: {
		Name: "events", Rule: Audience,
		Reason: "the order is that in which requests arrive, which a service is meant to pass on",
		Advice: "If the result must not depend on timing, gather the results and sort them.",
		Example: `
type Server struct{ seen []string }

func (s *Server) Serve(requests chan string) {
	for name := range requests {
		go func() { s.seen = append(s.seen, name) }()
	}
}

func (s *Server) Seen() string { return strings.Join(s.seen, ",") }`,
	},
	Far: {
		Name: "far", Rule: Route,
		Reason: "the way from the source to the sink leads through several calls and stored values, and may not be one that the program takes",
		Advice: "Follow the way, and sort at the source if it is real.",
		Example: `
func first(m map[string]int) string {
	for k := range m {
		return k
	}
	return ""
}

func second(m map[string]int) string { return first(m) }

func Show(m map[string]int) { fmt.Println(second(m)) }`,
	},
	OtherModule: {
		Name: "other-module", Rule: Repairable,
		Reason: "the order starts deep in another module, or has become a choice there, and a caller cannot undo that",
		Advice: "Report it to that module, or avoid the call.",
		Example: `
func Show(m map[string]int) { fmt.Println(library.AnyKey(m)) }`,
	},
	Generated: {
		Name: "generated", Rule: Repairable,
		Reason: "the code is generated",
		Advice: "Change the generator, or its input.",
		Example: `
// Code generated by stringer. DO NOT EDIT.

func List(m map[string]int) string { return fmt.Sprint(slices.Collect(maps.Keys(m))) }`,
	},
	NamedLikeALog: {
		Name: "named-like-a-log", Rule: Vocabulary,
		Reason: "a name, or the first word of the text, says that this is a log or debugging output",
		Advice: "If someone compares this text, sort first. To see all such findings, add log to the analyzer's -sinks flag.",
		Example: `
func Dump(m map[string]int, verbose bool) {
	if verbose {
		fmt.Println(slices.Collect(maps.Keys(m)))
	}
}`,
	},
}
